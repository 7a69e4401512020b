! MPI's two neighbour queries from one of the three Fortran bindings, on 3 ranks. Each call must
! pass the spy on its way to graphcomm. MPI's fatal error handlers stay in place.
#if defined(USE_mpi_f08)
#define HANDLE type(MPI_Comm)
#else
#define HANDLE integer
#endif

program queries
  use iso_c_binding, only: c_f_pointer, c_intptr_t, c_null_ptr
#if defined(USE_mpi_f08)
  use mpi_f08
#elif defined(USE_mpi)
  use mpi
#endif
  implicit none
#if defined(USE_mpif_h)
  include 'mpif.h'
#endif
  interface
    function spy_take_calls() bind(c) result(calls)
      use iso_c_binding, only: c_int
      integer(c_int) :: calls
    end function
  end interface

  integer, parameter :: spare = -7
  integer, parameter :: degrees(2, 0:2) = reshape([1, 2, 1, 0, 1, 1], [2, 3])
  integer, parameter :: from(0:2) = [2, 0, 0], from_weights(0:2) = [7, 5, 6]
  integer, parameter :: to(2, 0:2) = reshape([1, 2, 0, 0, 0, 0], [2, 3])
  integer, parameter :: to_weights(2, 0:2) = reshape([5, 6, 0, 0, 7, 0], [2, 3])
  integer :: rank, error, in, out, got(6, 4)
  logical :: weighted
  HANDLE :: triangle, pair, copy, ring

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degrees(1, rank), from(rank:), &
    from_weights(rank:), degrees(2, rank), to(:, rank), to_weights(:, rank), MPI_INFO_NULL, &
    .false., triangle, error)
  call make_pair(loc(MPI_UNWEIGHTED))
  call MPI_Comm_dup(pair, copy, error)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [3], [.true.], .false., ring, error)

  if (rank == 0) then
    call weighted_lists()
    call sentinel(loc(MPI_UNWEIGHTED), 'MPI_UNWEIGHTED')
    call sentinel(loc(MPI_WEIGHTS_EMPTY), 'MPI_WEIGHTS_EMPTY')
    call unweighted_lists(pair)
    call unweighted_lists(copy)
    call refused(MPI_COMM_WORLD, MPI_ERR_TOPOLOGY)
    call refused(ring, MPI_ERR_TOPOLOGY)
    call refused(MPI_COMM_NULL, MPI_ERR_COMM)
  end if
  call MPI_Finalize(error)

contains

  subroutine check(held, what)
    logical, intent(in) :: held
    character(*), intent(in) :: what
    if (held) return
    print *, 'FAILED: ', what
    call MPI_Abort(MPI_COMM_WORLD, 2, error)
  end subroutine

  subroutine ended_with(code)
    integer, intent(in) :: code
    call check(spy_take_calls() == 1, 'the call went through graphcomm')
    call check(error == code, 'the error code')
  end subroutine

  logical function holds(column, want)
    integer, intent(in) :: column, want(:)
    holds = all(got(:size(want), column) == want) .and. all(got(size(want) + 1:, column) == spare)
  end function

  subroutine ask(comm, most_in, most_out, code)
    HANDLE, intent(in) :: comm
    integer, intent(in) :: most_in, most_out, code
    got = spare
    call MPI_Dist_graph_neighbors(comm, most_in, got(:, 1), got(:, 2), most_out, got(:, 3), &
      got(:, 4), error)
    call ended_with(code)
  end subroutine

  ! Some bindings declare the sentinels as scalars, and others as arrays.
  function array_at(address) result(array)
    integer(c_intptr_t), intent(in) :: address
    integer, pointer, contiguous :: array(:)
    call c_f_pointer(transfer(address, c_null_ptr), array, [1])
  end function

  ! Ranks 0 and 1 list each other.
  subroutine make_pair(unweighted)
    integer(c_intptr_t), intent(in) :: unweighted
    integer, pointer, contiguous :: no_weights(:)
    integer :: degree
    no_weights => array_at(unweighted)
    degree = merge(1, 0, rank < 2)
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, [1 - rank], no_weights, degree, &
      [1 - rank], no_weights, MPI_INFO_NULL, .false., pair, error)
  end subroutine

  subroutine weighted_lists()
    call MPI_Dist_graph_neighbors_count(triangle, in, out, weighted, error)
    call ended_with(MPI_SUCCESS)
    call check(in == 1 .and. out == 2 .and. weighted, 'the degrees')
    call ask(triangle, 6, 6, MPI_SUCCESS)
    call check(holds(1, [2]) .and. holds(2, [7]), 'the sources')
    call check(holds(3, [1, 2]) .and. holds(4, [5, 6]), 'the destinations')
    call ask(triangle, 1, 1, MPI_SUCCESS)
    call check(holds(1, [2]) .and. holds(3, [1]) .and. holds(4, [5]), 'the leading entries')
    call ask(triangle, 6, -1, MPI_ERR_ARG)
    call check(all(got == spare), 'a negative capacity writes nothing')
#if defined(USE_mpi_f08)
    call MPI_Dist_graph_neighbors_count(triangle, out, in, weighted)
    call MPI_Dist_graph_neighbors(triangle, 6, got(:, 1), got(:, 2), 6, got(:, 3), got(:, 4))
    call check(spy_take_calls() == 2 .and. in == 2 .and. holds(4, [5, 6]), 'without ierror')
#endif
  end subroutine

  subroutine sentinel(address, name)
    integer(c_intptr_t), intent(in) :: address
    character(*), intent(in) :: name
    integer, pointer, contiguous :: weights(:)
    integer :: before
    weights => array_at(address)
    before = weights(1)
    got = spare
    call MPI_Dist_graph_neighbors(triangle, 6, got(:, 1), weights, 6, got(:, 3), weights, error)
    call ended_with(MPI_SUCCESS)
    call check(holds(1, [2]) .and. holds(3, [1, 2]), 'the ranks with ' // name)
    call check(weights(1) == before, name // ' is unchanged')
  end subroutine

  subroutine unweighted_lists(comm)
    HANDLE, intent(in) :: comm
    call MPI_Dist_graph_neighbors_count(comm, in, out, weighted, error)
    call ended_with(MPI_SUCCESS)
    call check(in == 1 .and. out == 1 .and. .not. weighted, 'the degrees without weights')
    call ask(comm, 6, 6, MPI_SUCCESS)
    call check(holds(1, [1]) .and. holds(3, [1]), 'the ranks without weights')
    call check(all(got(:, [2, 4]) == spare), 'no weight is written')
  end subroutine

  subroutine refused(comm, code)
    HANDLE, intent(in) :: comm
    integer, intent(in) :: code
    call MPI_Dist_graph_neighbors_count(comm, in, out, weighted, error)
    call ended_with(code)
    call ask(comm, 6, 6, code)
    call check(all(got == spare), 'a refusal writes nothing')
  end subroutine

end program
