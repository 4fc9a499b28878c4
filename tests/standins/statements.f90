! READ and WRITE statements on a character variable, for text.c to run with the `formats` stand-in and without.
module statements
    use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int
    implicit none
    private
    integer, parameter :: length = 200

contains

    function string(characters)
        character(kind=c_char), intent(in) :: characters(length)
        character(len=length) :: string
        string = transfer(characters, string)
    end function string

    function nested(number)
        integer(c_int), intent(in) :: number
        character(len=12) :: nested
        write (nested, '(i12)') number
    end function nested

    ! `items` chooses the I/O list.
    subroutine write_items(items, format, reals, integers, out) bind(c)
        integer(c_int), value, intent(in) :: items
        character(kind=c_char), intent(in) :: format(length)
        real(c_double), intent(in) :: reals(4)
        integer(c_int), intent(in) :: integers(4)
        character(kind=c_char), intent(out) :: out(length)
        character(len=length) :: text, form
        integer :: i

        form = string(format)
        text = repeat('?', length)
        select case (items)
        case (0)
            write (text, form) reals(1)
        case (1)
            write (text, form) integers(1)
        case (2)
            write (text, form) '<tag>', integers(1), (reals(i), i=1, 3), trim(form)
        case (3)
            write (text, form) integers(4:1:-2), reals(2:3), integers(3:2)
        case (4)
            write (text, form) integers(1), reals(1) > 0, real(reals(2)), cmplx(reals(3), reals(4), c_double)
        case default
            write (text, form) integers(1), nested(integers(2))
        end select
        out = transfer(text, out)
    end subroutine write_items

    subroutine read_items(items, format, in, reals, integers) bind(c)
        integer(c_int), value, intent(in) :: items
        character(kind=c_char), intent(in) :: format(length), in(length)
        real(c_double), intent(inout) :: reals(4)
        integer(c_int), intent(inout) :: integers(4)
        character(len=length) :: text, form

        form = string(format)
        text = string(in)
        if (items == 0) then
            read (text, form) integers(2), integers(1), integers(4)
        else
            read (text, form) integers(1), reals(1), integers(2)
        end if
    end subroutine read_items
end module statements
