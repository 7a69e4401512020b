! The Fortran side of halo.cpp, on the plan and the array that C uses.
subroutine update_from_fortran(plan, u, width, n) bind(C)
  use, intrinsic :: iso_c_binding
  use graphcomm
  implicit none
  type(c_ptr), value :: plan
  integer(c_int), value :: width, n
  real(c_double), intent(inout) :: u(width, 2*n)
  type(graphcomm_halo) :: halo
  halo = graphcomm_halo(n, n, plan)
  call halo%update(u)
end subroutine
