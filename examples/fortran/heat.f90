! Spreads heat round a ring of cells, of which each rank owns four.
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use graphcomm
  implicit none
  integer, parameter :: n = 4
  type(graphcomm_halo) :: halo
  real(real64) :: u(n + 2) ! the owned cells, then the ghosts on the left and on the right
  integer :: rank, ranks, first, i, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  first = rank*n
  call halo%create(MPI_COMM_WORLD, [(first + i, i=0, n - 1)], modulo([first - 1, first + n], ranks*n))

  u = 0
  if (rank == ranks - 1) u(n) = 64
  do step = 1, 3
    call halo%update(u)
    u(:n) = u(:n)/2 + ([u(n + 1), u(:n - 1)] + [u(2:n), u(n + 2)])/4
  end do
  if (rank == 0) print '(4f5.1)', u(:n)

  call halo%free()
  call MPI_Finalize()
end program
