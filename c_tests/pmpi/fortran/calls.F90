! Each call from Fortran, with its result checked and none reaching MPI.
program calls
  use iso_c_binding, only: c_long
#if defined(USE_mpi_f08)
  use mpi_f08
#define HANDLE(kind) type(kind)
#elif defined(USE_mpi)
  use mpi
#define HANDLE(kind) integer
#endif
  implicit none
#if defined(USE_mpif_h)
  include 'mpif.h'
#define HANDLE(kind) integer
#endif
  interface
    integer(c_long) function spy_passed() bind(C)
      import c_long
    end function
  end interface
  HANDLE(MPI_Comm) :: ring
  HANDLE(MPI_Datatype) :: there
  integer :: rank, error, class, i, a(3), b(3), ones(3), places(3)
  integer, volatile :: far(1)
  integer(MPI_ADDRESS_KIND) :: address(1)
  integer(c_long) :: before

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [3], [.true.], .false., ring, error)
  ones = 1
  places = [0, 1, 2]
  do i = 1, 8
    call MPI_Barrier(ring, error)
  end do
  before = spy_passed()

  a = 10 * rank + places
  call MPI_Allgather(a, 1, MPI_INTEGER, b, 1, MPI_INTEGER, ring, error)
  call expect(all(b == 10 * places), 'allgather')
  call MPI_Allgatherv(a, 1, MPI_INTEGER, b, ones, 2 - places, MPI_INTEGER, ring, error)
  call expect(all(b == 20 - 10 * places), 'allgatherv')
  call MPI_Barrier(ring, error)
  call expect(.true., 'barrier')
  call MPI_Alltoall(a, 1, MPI_INTEGER, b, 1, MPI_INTEGER, ring, error)
  call expect(all(b == 10 * places + rank), 'alltoall')
  call MPI_Alltoallv(a, ones, places, MPI_INTEGER, b, ones, 2 - places, MPI_INTEGER, ring, error)
  call expect(all(b == 20 - 10 * places + rank), 'alltoallv')
  call MPI_Neighbor_alltoall(a, 1, MPI_INTEGER, b, 1, MPI_INTEGER, ring, error)
  call expect(b(1) == 10 * mod(rank + 2, 3) + 1 .and. b(2) == 10 * mod(rank + 1, 3), 'neighbors')
  call MPI_Neighbor_alltoallv(a, ones, places, MPI_INTEGER, b, ones, 2 - places, MPI_INTEGER, &
                              ring, error)
  call expect(b(3) == 10 * mod(rank + 2, 3) + 1 .and. b(2) == 10 * mod(rank + 1, 3), 'neighborsv')
  call MPI_Reduce(a, b, 3, MPI_INTEGER, MPI_MAX, 1, ring, error)
  call expect(rank /= 1 .or. all(b == 20 + places), 'reduce')
  b = a
#if defined(USE_mpi_f08)
  call MPI_Allreduce(MPI_IN_PLACE, b, 3, MPI_INTEGER, MPI_SUM, ring)
#else
  call MPI_Allreduce(MPI_IN_PLACE, b, 3, MPI_INTEGER, MPI_SUM, ring, error)
#endif
  call expect(all(b == 30 + 3 * places), 'allreduce in place')

  far = rank
  call MPI_Get_address(far, address(1), error)
  call MPI_Type_create_hindexed(1, ones, address, MPI_INTEGER, there, error)
  call MPI_Type_commit(there, error)
  call MPI_Bcast(MPI_BOTTOM, 1, there, 2, ring, error)
  call expect(far(1) == 2, 'bcast from the bottom')

  call MPI_Comm_set_errhandler(ring, MPI_ERRORS_RETURN, error)
  call MPI_Reduce(a, b, 1, MPI_INTEGER, MPI_MAX, 3, ring, i)
  ! That is for MPI to report.
  before = before + 1
  call MPI_Error_class(i, class, error)
  call expect(class == MPI_ERR_ROOT, 'a wrong root')
  call MPI_Type_free(there, error)
  call MPI_Comm_free(ring, error)
  call MPI_Finalize(error)

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (spy_passed() == before .and. holds .and. error == MPI_SUCCESS) return
    print *, 'FAILED on rank', rank, ': ', what
    call MPI_Abort(MPI_COMM_WORLD, 2, error)
  end subroutine
end program
