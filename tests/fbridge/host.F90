! A host in the manner of MadGraph 3.6 and later, for the example's g g > t t~ g. It calls the fbridge entry
! points, and compares each event with SMATRIX1. Its arguments are the events in a batch, and the legs to claim.
#ifdef HAS_IGRAPH
#define GRAPHS igraph,
#else
#define GRAPHS
#endif
program host
    use, intrinsic :: iso_fortran_env, only: int64, real64
    implicit none
    include 'vector.inc'
    external :: fbridgecreate, fbridgedelete, fbridgesequence, fbridgesequence_nomultichannel
    external :: fbridgegetngoodhel, set_top, update_as_param, smatrix1

    ! Diagram 4, the contact term, is no channel.
    integer, parameter :: diagrams(15) = [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
    real(real64) :: g, all_g(vecsize_memmax)
    common /strong/ g, all_g
    real(real64), save :: momenta(0:3, 5, vecsize_memmax)
    real(real64), dimension(vecsize_memmax), save :: own_g, hel_rand, col_rand, found
    integer, dimension(vecsize_memmax), save :: channels, igraph, helicities, colours
    integer(int64) :: bridge
    integer :: events, good, total
    real(real64) :: worst = 0

    events = argument(1)
    call fbridgecreate(bridge, events, argument(2), 4)
    call make_events()
    found = -1
    call fbridgesequence_nomultichannel(bridge, momenta, all_g, hel_rand, col_rand, GRAPHS found, helicities, &
                                        colours, .true.)
    if (any(found > -1)) error stop 'the helicity filter wrote results'
    call fbridgegetngoodhel(bridge, good, total)
    print '(i0, a, i0, a)', good, ' of ', total, ' helicities are good'

    call fbridgesequence(bridge, momenta, all_g, hel_rand, col_rand, channels, GRAPHS found, helicities, &
                         colours, .false.)
    call compare()

    own_g = 1.1_real64*all_g
    call fbridgesequence(bridge, momenta, own_g, hel_rand, col_rand, channels, GRAPHS found, helicities, &
                         colours, .false.)
    found(:events) = found(:events)/1.1_real64**6
    call compare()

    channels = 0
    call fbridgesequence_nomultichannel(bridge, momenta, all_g, hel_rand, col_rand, GRAPHS found, helicities, &
                                        colours, .false.)
    call compare()
    if (any(found(events + 1:) > -1)) error stop 'entries past the batch were written'
    call fbridgedelete(bridge)
    print '(a, i0, a)', 'all events agree to ', int(-log10(max(worst, 1e-16_real64))), ' digits'

contains

    integer function argument(number)
        integer, intent(in) :: number
        character(16) :: text
        call get_command_argument(number, text)
        read (text, *) argument
    end function

    ! Massless tops, so that some helicities vanish. Some runs of events have an MLM graph.
    subroutine make_events()
        integer :: i, leg, seed_size
        call random_seed(size=seed_size)
        call random_seed(put=[(104729*i, i=1, seed_size)])
        call random_number(momenta)
        call random_number(hel_rand)
        call random_number(col_rand)
        call set_top(0.0_real64, 0.0_real64)
        igraph = 0
        do i = 1, vecsize_memmax
            momenta(1:3, 3:4, i) = 200*momenta(1:3, 3:4, i) - 100
            momenta(1:3, 5, i) = -momenta(1:3, 3, i) - momenta(1:3, 4, i)
            momenta(0, 3:5, i) = [(norm2(momenta(1:3, leg, i)), leg=3, 5)]
            momenta(:, 1, i) = sum(momenta(0, 3:5, i))/2*[1, 0, 0, 1]
            momenta(:, 2, i) = momenta(:, 1, i)*[1, 0, 0, -1]
            channels(i) = diagrams(1 + mod(i, 15))
#ifdef HAS_IGRAPH
            if (i < 200 .and. mod(i, 7) < 3) igraph(i) = 1 + mod(4*i, 15)
#endif
            g = 1 + mod(i, 13)*0.02_real64
            call update_as_param(i)
        end do
    end subroutine

    ! SMATRIX1 limits the colours by its channel, so an MLM graph's are those of that graph's diagram.
    subroutine compare()
        real(real64) :: expected, unused
        integer :: i, helicity, colour
        do i = 1, events
            call smatrix1(momenta(:, :, i), hel_rand(i), col_rand(i), channels(i), i, expected, helicity, colour)
            if (igraph(i) /= 0) call smatrix1(momenta(:, :, i), hel_rand(i), col_rand(i), diagrams(igraph(i)), &
                                              i, unused, helicity, colour)
            if (.not. abs(found(i)/expected - 1) < 1e-3_real64) error stop 'a matrix element differs'
            if (helicities(i) /= helicity) error stop 'a helicity differs'
            if (colours(i) /= colour) error stop 'a colour differs'
            worst = max(worst, abs(found(i)/expected - 1))
        end do
    end subroutine
end program

subroutine update_as_param(ivec)
    use, intrinsic :: iso_fortran_env, only: real64
    implicit none
    include 'vector.inc'
    integer, intent(in) :: ivec
    external :: set_couplings
    real(real64) :: g, all_g(vecsize_memmax)
    common /strong/ g, all_g
    all_g(ivec) = g
    call set_couplings(g, ivec)
end subroutine
