! A module that host.c runs on two ranks. It has its own copy of MPI_IN_PLACE.
integer(c_int) function run() bind(C, name='main')
  use iso_c_binding, only: c_int
  implicit none
  include 'mpif.h'
  integer :: error, rank, i, total

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  run = 0
  do i = 1, 3
    total = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    if (total /= 3) run = 2
  end do
  print '(a, i0)', 'the sum is ', total
  call MPI_Finalize(error)
end function
