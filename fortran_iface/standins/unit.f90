! Closes a Fortran unit, and gives the path of its file as a C string.
subroutine madwarp_unit_close(unit, path, capacity) bind(c)
    use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
    implicit none
    integer(c_int), value, intent(in) :: unit, capacity
    character(kind=c_char), intent(out) :: path(capacity)
    character(len=capacity - 1) :: name
    integer :: place

    name = ''
    inquire (unit=unit, name=name)
    close (unit)
    do place = 1, len_trim(name)
        path(place) = name(place:place)
    end do
    path(len_trim(name) + 1) = c_null_char
end subroutine madwarp_unit_close
