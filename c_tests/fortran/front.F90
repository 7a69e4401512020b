! The module against values that follow from the shape of a ring.
#define CHECK(condition) call check(condition, __LINE__)
#define FAILED(part) call failed(part, __LINE__)
module cases
  use, intrinsic :: iso_fortran_env
#ifdef USE_mpi_f08
#define BINDING "mpi_f08"
  use mpi_f08
#else
#define BINDING "mpi"
  use mpi
#endif
  use graphcomm
  implicit none

  type :: visit
    integer :: hops
    real(real64) :: weight
  end type

  integer :: me, ranks, next, ierror, failures = 0
  integer(int64), target :: handled = 0
  type(graphcomm_stream) :: visits

contains

  subroutine check(held, line)
    logical, intent(in) :: held
    integer, intent(in) :: line
    if (held) return
    failures = failures + 1
    write (error_unit, '(a, i0, a, i0, 2a)') "FAILED on rank ", me, ", line ", line, ": ", graphcomm_last_error()
  end subroutine

  subroutine failed(part, line)
    character(*), intent(in) :: part
    integer, intent(in) :: line
    call check(ierror /= 0 .and. index(graphcomm_last_error(), part) > 0, line)
  end subroutine

  ! Each rank owns three elements, and mirrors elements 3 and 1 of the next.
  subroutine exchanges(halo)
    type(graphcomm_halo), intent(inout) :: halo
    real(real64) :: u(5, 5)
    real(real32) :: cube(2, 3, 5)
    complex(real64) :: z(5)
    complex(real32) :: w(2, 5)
    integer(int64) :: wide(5)
    integer, asynchronous :: split(2, 5)
    integer :: i, gaps(3, 10)
    logical :: changed(5), any_changed
    type(graphcomm_request) :: request

    u = reshape([(100*me + i, i=1, 25)], shape(u))
    call halo%update(u)
    CHECK(all(nint(u(:, 4)) == 100*next + [(i, i=11, 15)]) .and. nint(u(2, 5)) == 100*next + 2)
    call halo%reduce(u, MPI_SUM)
    CHECK(all(nint(u(1, :3)) == [200*me + 2, 100*me + 6, 200*me + 22]))

    cube = me
    z = cmplx(me, -1, real64)
    w = (0, 1)
    wide = [1_int64, 1_int64, 1_int64, 2_int64**40, -5_int64]
    call halo%update(cube)
    call halo%reduce(z, MPI_SUM)
    call halo%reduce(w, MPI_PROD)
    call halo%reduce(wide, MPI_MAX, ierror)
    CHECK(all(nint(cube(:, :, 4:)) == next) .and. all(nint(cube(:, :, :3)) == me))
    CHECK(nint(aimag(z(1))) == -2 .and. nint(aimag(z(2))) == -1 .and. nint(real(w(2, 3))) == -1)
    CHECK(ierror == 0 .and. all(wide(:3) == [1_int64, 1_int64, 2_int64**40]))

    gaps = me
    call halo%update(gaps(1:3:2, 1:10:2))
    CHECK(all(gaps(1:3:2, 7:9:2) == next) .and. all(gaps(2, :) == me) .and. all(gaps(:, 8) == me))
    gaps = me
    call halo%update(gaps(2, 6:))
    CHECK(all(gaps(2, 9:) == next) .and. all(gaps(1:3:2, :) == me))

    split = me
    call halo%update_begin(split, request)
    call halo%free(ierror)
    FAILED("in flight")
    call halo%end(request)
    CHECK(all(split(:, 4:) == next))
    call halo%reduce_begin(split, MPI_SUM, request)
    call halo%end(request)
    CHECK(all(split(2, :3) == [2*me, me, 2*me]))
    call halo%update_begin(split(1, :), request, ierror)
    FAILED("contiguous")

    wide = [me, me, me, -1, -1]
    changed = .false.
    call halo%update_changed(wide, changed, any_changed)
    CHECK(.not. any_changed)
    changed(3) = .true.
    call halo%update_changed(wide, changed, any_changed)
    CHECK(any_changed .and. all(wide(4:) == [next, -1]) .and. changed(4) .and. .not. changed(5))
    changed(3) = .false.
    call halo%reduce_changed(wide, MPI_SUM, changed)
    CHECK(all(wide(:3) == [me, me, 2*me]) .and. changed(3) .and. .not. changed(1))

    call listed(halo)
    call runs(halo)

    call halo%update(gaps, ierror)
    FAILED("last dimension is 10, but the plan has 3 owned elements and 2 ghosts")
    call halo%reduce(z, MPI_MAX, ierror)
    CHECK(ierror == MPI_ERR_OP)
    call halo%free()
    call halo%update(u, ierror)
    FAILED("null")
  end subroutine

  subroutine listed(halo)
    type(graphcomm_halo), intent(in) :: halo
    integer :: u(2, 5), none(0)
    integer, allocatable :: arrived(:)
    integer(int64) :: total
    u = me
    u(:, 4:) = -1
    call halo%update_listed(u, [2, 1], arrived, int(me, int64), total)
    CHECK(all(u(:, 4) == -1) .and. all(u(:, 5) == next) .and. total == ranks*(ranks - 1)/2)
    CHECK(size(arrived) == 1 .and. all(arrived == 5))
    call halo%reduce_listed(u, MPI_SUM, [4], arrived)
    CHECK(all(u(1, :3) == [me, me, me - 1]) .and. size(arrived) == 1 .and. all(arrived == 3))
    call halo%reduce_listed(u, MPI_SUM, [5])
    CHECK(all(u(2, :3) == [2*me, me, me - 1]))
    call halo%update_listed(u, none, arrived)
    CHECK(size(arrived) == 0)

    call halo%reduce_listed(u, MPI_SUM, [4, 3], ierror=ierror)
    FAILED("list(2) is 3, but this exchange sends 4 to 5")
    ! With a total, one rank's mistake fails every rank.
    call halo%update_listed(u, [1, merge(1, 2, me == 0)], arrived, total=total, ierror=ierror)
    CHECK(ierror == MPI_ERR_ARG .and. size(arrived) == 0)
    if (me == 0) FAILED("list(2) repeats the index 1")
  end subroutine

  ! Element 1 has as many items as its rank's number, element 2 has one, and element 3 has two.
  subroutine runs(halo)
    type(graphcomm_halo), intent(in) :: halo
    integer(int64), allocatable :: ghost_start(:)
    real(real64), allocatable :: ghost_items(:)
    real(real64) :: items(me + 3)
    integer(int64) :: start(4)
    integer :: i
    items = [(100*me + i, i=1, me + 3)]
    start = [1, me + 1, me + 2, me + 4]
    call halo%updatev(start, items, ghost_start, ghost_items)
    CHECK(all(ghost_start == [1, 3, next + 3]) .and. size(ghost_items) == next + 2)
    CHECK(all(nint(ghost_items) == 100*next + [next + 2, next + 3, (i, i=1, next)]))

    call halo%updatev(start, items(merge(2, 1, me == 0):), ghost_start, ghost_items, ierror)
    CHECK(ierror /= 0 .and. all(ghost_start == 1) .and. size(ghost_items) == 0)
    if (me == 0) FAILED("past the end of items")
    call halo%updatev(start - 1, items, ghost_start, ghost_items, ierror)
    FAILED("count from 1")
  end subroutine

  subroutine plans()
    type(graphcomm_halo) :: halo
    integer :: i, none(0)
    integer, allocatable :: u(:, :), arrived(:)
    integer(int64), allocatable :: start(:)
    call halo%create(MPI_COMM_WORLD, 10*me + [1, 2, 3], 10*next + [3, 1])
    call exchanges(halo)
    call halo%create(MPI_COMM_WORLD, 2_int64**40*me - [1, 2, 3], 2_int64**40*next - [3, 1])
    call exchanges(halo)
    call halo%create(MPI_COMM_WORLD, 3, [next, next], [3, 1])
    call exchanges(halo)

    ! Only rank 0 has anything.
    allocate (u(2, merge(2, 0, me == 0)))
    call halo%create(MPI_COMM_WORLD, pack([7], me == 0), pack([7], me == 0))
    u = reshape([(i, i=1, 4)], shape(u))
    call halo%update(u)
    if (me == 0) CHECK(all(u(:, 2) == [1, 2]))
    call halo%update_listed(u, pack([1], me == 0), arrived)
    CHECK(size(arrived) == size(u, 2)/2 .and. all(arrived == 2))
    call halo%updatev([1_int64, pack([2_int64], me == 0)], pack([9], me == 0), start, arrived)
    CHECK(size(arrived) == size(u, 2)/2 .and. all(arrived == 9) .and. size(start) == size(arrived) + 1)
    call halo%free()

    call halo%create(MPI_COMM_WORLD, 3, [next], [min(me, 1)], ierror)
    FAILED("counts from 1")
    call halo%create(MPI_COMM_WORLD, none, [4242], ierror)
    FAILED("4242")
  end subroutine

  ! The directed ring 0, 10, ..., 110, whose edges weigh 0.5. The last rank gives them all.
  subroutine ring(g, options)
    type(graphcomm_graph), intent(out) :: g
    integer, intent(in) :: options
    integer :: v, n
    n = merge(12, 0, me == ranks - 1)
    call g%create(MPI_COMM_WORLD, [(10*v, v=0, n - 1)], [(10*mod(v, 12), v=1, n)], options, [(0.5_real64, v=1, n)])
  end subroutine

  subroutine kernels()
    type(graphcomm_graph) :: g
    integer(int64), allocatable :: start(:), depth(:), component(:), label(:), id(:)
    integer, allocatable :: neighbor(:)
    real(real64), allocatable :: weight(:), distance(:), score(:), clustering(:)
    integer :: v
    call ring(g, GRAPHCOMM_GRAPH_IN_EDGES)
    allocate (id, source=g%id(:g%n_owned))
    CHECK(g%n == 12 .and. g%m == 12 .and. g%find(5_int64) == 0)
    CHECK(all(g%find(g%id) == [(v, v=1, size(g%id))]))
    call g%out_edges(start, neighbor, weight)
    CHECK(all(start == [(v, v=1, size(id) + 1)]) .and. all(nint(2*weight) == 1))
    CHECK(all(g%id(neighbor) == mod(id + 10, 120_int64)))
    call g%in_edges(start, neighbor)
    CHECK(all(g%id(neighbor) == mod(id + 110, 120_int64)))
    call g%bfs(10_int64, depth)
    call g%sssp(0_int64, distance)
    call g%wcc(component)
    call g%cdlp(label, iterations=1)
    call g%lcc(clustering)
    call g%pagerank(score)
    CHECK(all(10*depth == mod(id + 110, 120_int64)) .and. all(nint(20*distance) == id))
    CHECK(all(label == min(mod(id + 10, 120_int64), mod(id + 110, 120_int64))))
    CHECK(all(component == 0) .and. all(abs(clustering) < 1e-12) .and. all(abs(12*score - 1) < 1e-9))
    call g%bfs(5_int64, depth, ierror)
    FAILED("5")
    call g%free()
    CHECK(g%n_owned == 0 .and. .not. associated(g%id))
  end subroutine

  subroutine by_id()
    type(graphcomm_graph) :: g, other
    integer(int64), allocatable :: start(:), pairs(:, :)
    integer, allocatable :: neighbor(:), owner(:), counts(:)
    integer(int64) :: fetched(2, 3)
    call ring(g, 0)
    call g%in_edges(start, neighbor, ierror=ierror)
    FAILED("no in-edges")
    allocate (pairs(2, size(g%id)), counts(g%n_owned))
    pairs(1, :) = g%id
    pairs(2, :) = me
    call g%halo%update(pairs)
    call g%owners(g%id(g%n_owned + 1:), owner)
    CHECK(all(pairs(2, g%n_owned + 1:) == g%ghost_owner) .and. all(owner == g%ghost_owner))
    call g%fetch(pairs, [integer(int64) :: 110, 0, 110], fetched)
    CHECK(all(fetched(1, :) == [110, 0, 110]) .and. fetched(2, 2) == 0)
    counts = 0
    call g%push(MPI_SUM, [70_int64, 70_int64], [1, 2], counts)
    CHECK(all(counts == merge(3*ranks, 0, g%id(:g%n_owned) == 70)))
    call g%repartition(0*counts, other)
    CHECK(other%n_owned == merge(12, 0, me == 0))
    call other%free()
    call g%contract(g%id(:g%n_owned)/60, other)
    CHECK(other%n == 2 .and. other%m == 4)
    call other%free()

    ! One rank's mistake fails every rank.
    call g%fetch(pairs, [0_int64], fetched(:, :merge(2, 1, me == 0)), ierror)
    FAILED("values is 2, not 1")
    call g%free()
    call g%create(MPI_COMM_WORLD, [1_int64], [2_int64], vertices=[9_int64])
    CHECK(g%n == 3)
    call g%free()
  end subroutine

  subroutine files()
    type(graphcomm_graph) :: g
    character(40) :: path, line(5)
    integer(int64), allocatable :: community(:)
    integer(int64) :: id, v
    real(real64) :: modularity
    integer :: unit
    write (path, '(a, i0, a)') BINDING, ranks, ".csv"
    if (me == 0) then
      open (newunit=unit, file=path, status="replace")
      write (unit, '(a)') "day,payer,payee", "1,ann,bob", "2,cy,di"
      close (unit)
    end if
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call g%load(MPI_COMM_WORLD, path, GRAPHCOMM_GRAPH_NAMES + GRAPHCOMM_GRAPH_UNDIRECTED, "payer", "payee")
    call g%louvain(community, modularity=modularity)
    CHECK(abs(modularity - 0.5) < 1e-12 .and. size(community) == g%n_owned)
    call g%id_of("di  ", id)
    do v = 1, g%n_owned
      CHECK((g%name(v) == "di") .eqv. (g%id(v) == id))
    end do
    call g%write_ids(path, g%id)
    call read_lines()
    CHECK(any(line == "bob,bob"))
    call g%write(path, [(0.25, v=1, g%n_owned)])
    call read_lines()
    CHECK(any(line == "cy,0.25"))
    call g%free()
  contains
    subroutine read_lines()
      open (newunit=unit, file=path, action="read")
      read (unit, '(a)') line
      close (unit)
    end subroutine
  end subroutine

  subroutine routes()
    integer, allocatable :: from(:), to(:)
    integer(int64), allocatable :: edges(:, :)
    real(real64), allocatable :: numbers(:)
    integer :: i, n
    ! The last rank gets nothing.
    allocate (to, source=[(i, i=0, ranks - 2)])
    n = merge(0, ranks, me == ranks - 1)
    call graphcomm_route(MPI_COMM_WORLD, reshape(int([(me, to(i), i=1, size(to))], int64), [2, size(to)]), &
                         to, edges, from)
    CHECK(all(shape(edges) == [2, n]) .and. all(from == [(i, i=0, n - 1)]))
    CHECK(all(edges(1, :) == from) .and. all(edges(2, :) == me))
    call graphcomm_route(MPI_COMM_WORLD, [me + 0.5_real64], [next], numbers)
    CHECK(size(numbers) == 1 .and. all(nint(2*numbers) == 2*modulo(me - 1, ranks) + 1))
    call graphcomm_route(MPI_COMM_WORLD, [1.0_real64], pack([0], me > 0), numbers, ierror=ierror)
    FAILED("to is 0, not 1")
  end subroutine

  subroutine pass_on(from, records)
    integer, intent(in) :: from
    class(*), intent(in) :: records(:)
    integer :: i
    select type (records)
    type is (visit)
      CHECK(from == modulo(me - 1, ranks) .and. all(nint(2*records%weight) == 3))
      handled = handled + size(records)
      do i = 1, size(records)
        if (records(i)%hops > 0) call visits%send(next, visit(records(i)%hops - 1, records(i)%weight))
      end do
    end select
  end subroutine

  subroutine streams()
    integer(int64) :: total
    integer :: i
    call visits%create(MPI_COMM_WORLD, visit(0, 0), pass_on)
    do i = 1, 20000
      call visits%send(next, visit(2, 1.5))
    end do
    call visits%free(ierror)
    FAILED("drain")
    call visits%drain(handled, total)
    CHECK(total == 60000*ranks)
    call visits%send(next, (1.0_real64, 2.0_real64), ierror)
    FAILED("type")
    call visits%drain()
    call visits%free()
  end subroutine
end module

program front
  use cases
  implicit none
  type(graphcomm_graph) :: g
  type(graphcomm_halo) :: halo
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  next = mod(me + 1, ranks)
  if (command_argument_count() > 0) call g%load(MPI_COMM_WORLD, "absent")
  call plans()
  call kernels()
  call by_id()
  call files()
  call routes()
  call streams()
  call MPI_Finalize(ierror)
  call halo%create(MPI_COMM_WORLD, [1], [1], ierror)
  FAILED("MPI")
  if (failures > 0) stop 2
end program
