! The Fortran module passes every array to the right member of the C batch, and refuses arrays of wrong sizes.
program fortran_module
    use, intrinsic :: iso_c_binding, only: c_double
    use madwarp
    implicit none

    procedure(madwarp_process_function), bind(c, name='madwarp_process_P1_gg_ttx_1') :: process
    procedure(madwarp_parameters_subroutine), bind(c, name='madwarp_parameters_P1_gg_ttx_1') :: copy_parameters
    external :: set_top, set_couplings, smatrix_1_gg_ttx

    integer, parameter :: events = 11, capacity = 12
    type(madwarp_shape), parameter :: layout = madwarp_shape(warp_size=4, nb_warp=3)
    type(madwarp_bridge) :: bridge
    character(:), allocatable :: error
    real(c_double), allocatable :: parameters(:, :)
    real(c_double) :: momenta(0:3, 4, events), helicity_randoms(capacity), colour_randoms(capacity)
    real(c_double) :: plain(capacity), found(capacity)
    integer :: checks = 0, failures = 0

    call madwarp_bridge_evaluate(bridge, momenta, momenta(:, :, 1), found, error)
    call check_error('a bridge that was never created', 'madwarp_bridge_create')
    call madwarp_bridge_create(bridge, process(), error, backend='abacus')
    call check_error('an unknown backend', 'abacus')
    call madwarp_bridge_create(bridge, process(), error, backend='cppnone   ', precision='double ')
    call check('names may be padded with blanks', madwarp_bridge_backend(bridge) == 'cppnone')
    call madwarp_bridge_create(bridge, process(), error)
    call check('the default backend is a SIMD one', index(madwarp_bridge_backend(bridge), 'cpp') == 1)

    call make_events()
    call test_queries()
    call test_warps()
    call test_helicities()
    call test_sizes()
    call madwarp_bridge_destroy(bridge)
    call madwarp_bridge_destroy(bridge)
    call check('a destroyed bridge counts nothing', madwarp_bridge_count(bridge, madwarp_count_legs) == -1)
    deallocate (parameters)
    print '(a, i0)', '1..', checks
    if (failures > 0) stop 1

contains

    subroutine make_events()
        real(c_double), parameter :: energy = 5, momentum = 4, mass = 3
        integer :: i
        allocate (parameters(madwarp_bridge_count(bridge, madwarp_count_parameters), events))
        call set_top(mass, mass/100)
        do i = 1, events
            momenta(:, 1, i) = energy*[1, 0, 0, 1]
            momenta(:, 2, i) = energy*[1, 0, 0, -1]
            momenta(:, 3, i) = [energy, 0*energy, momentum*sin(i*0.27_c_double), momentum*cos(i*0.27_c_double)]
            momenta(:, 4, i) = [energy, -momenta(1:3, 3, i)]
            helicity_randoms(i) = modulo(i*0.618_c_double, 1.0_c_double)
            colour_randoms(i) = modulo(i*0.414_c_double, 1.0_c_double)
            call set_couplings(1 + i*0.1_c_double, i)
            call copy_parameters(i, parameters(:, i))
        end do
        call madwarp_bridge_evaluate(bridge, momenta, parameters, plain, error)
    end subroutine

    subroutine test_queries()
        integer :: i, masses
        call check('the version has a number', scan(madwarp_version(), '0123456789') == 1)
        call check('the counts are the process''s', &
                   all([madwarp_bridge_count(bridge, madwarp_count_legs), &
                        madwarp_bridge_count(bridge, madwarp_count_helicities), &
                        madwarp_bridge_count(bridge, madwarp_count_channels)] == [4, 16, 3]))
        call check('there is no notice', madwarp_bridge_notice(bridge) == '')
        call madwarp_bridge_set_threads(bridge, 0, error)
        call check_error('no threads', 'threads')
        call madwarp_bridge_set_threads(bridge, 2, error)
        call check('two threads are accepted', .not. allocated(error))
        call check('a row of NHEL', all(madwarp_bridge_helicity(bridge, 3) == [-1, -1, 1, -1]))
        call check('no row beyond NHEL', size(madwarp_bridge_helicity(bridge, 17)) == 0)
        masses = 0
        do i = 1, size(parameters, 1)
            if (madwarp_bridge_parameter(bridge, i) == 'mdl_mt') masses = masses + nint(parameters(i, 1))
        end do
        call check('parameters count from 1', masses == 3)
    end subroutine

    subroutine test_warps()
        real(c_double) :: expected(events), shares(capacity), jamp2(2, capacity)
        integer :: channels(events), imirrors(events), helicities(capacity), colours(capacity)
        integer :: expected_helicities(events), expected_colours(events), nb_warp_used, i
        call madwarp_shape_warps_used(layout, 5, nb_warp_used, error)
        call check('nb_warp_used counts a ragged warp', nb_warp_used == 2)
        call madwarp_shape_expand(layout, [2, 1, 2], imirrors, error)
        call check('imirror_vec is expanded', all(imirrors == [2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2]))
        call madwarp_shape_expand(layout, [3, 1], channels, error)
        call check_error('too short an iconfig_vec', 'per_warp holds 2 warps: give it 3')
        call madwarp_shape_expand(madwarp_shape(4, 2), [3, 1, 2], channels, error)
        call check_error('more events than the shape holds', 'nb_warp')

        call madwarp_shape_expand(layout, [3, 1, 2], channels, error)
        found(capacity) = -1
        call madwarp_bridge_evaluate(bridge, momenta, parameters, found, error, channels=channels, &
                                     helicity_randoms=helicity_randoms, colour_randoms=colour_randoms, &
                                     helicities=helicities, colours=colours, colour_weights=jamp2, &
                                     channel_weights=shares)
        do i = 1, events
            call smatrix_1_gg_ttx(momenta(:, :, i), helicity_randoms(i), colour_randoms(i), channels(i), i, &
                                  expected(i), expected_helicities(i), expected_colours(i))
        end do
        call check('matrix elements are the Fortran''s', near(found(:events), expected))
        call check('helicities are the Fortran''s', all(helicities(:events) == expected_helicities))
        call check('colours are the Fortran''s', all(colours(:events) == expected_colours))
        call check('channel weights are the shares', near(shares(:events)*plain(:events), expected))
        call check('forward tops favour the first colour flow', jamp2(1, 1) > 10*jamp2(2, 1))
        call check('entries beyond the batch are left alone', found(capacity) < 0)

        call madwarp_bridge_evaluate(bridge, momenta, parameters, found, error, configs=spread(3, 1, events), &
                                     colour_randoms=colour_randoms, colours=colours)
        call check('configs limit the colour', all(colours(:events) == 2))
    end subroutine

    subroutine test_helicities()
        real(c_double) :: fixed(events)
        integer :: i
        call madwarp_bridge_evaluate(bridge, momenta, parameters, fixed, error, &
                                     fixed_helicities=spread(6, 1, events))
        call madwarp_bridge_set_helicities(bridge, error, live=[(i == 6, i=1, 16)], &
                                           weights=[(0.5_c_double*i, i=1, 16)])
        call madwarp_bridge_evaluate(bridge, momenta, parameters, found, error)
        call check('one live helicity, weighted, is the fixed one', near(found(:events), 3*fixed))
        call madwarp_bridge_evaluate(bridge, momenta, 0*parameters, found, error, channels=spread(1, 1, events), &
                                     channel_weights=fixed)
        call check('without couplings no channel has a weight', &
                   all(abs(fixed - madwarp_no_channel_weight) < tiny(fixed)))
        call madwarp_bridge_set_helicities(bridge, error, live=[.true.])
        call check_error('too short a mask', 'live holds 1 helicities: give it 16')
        call madwarp_bridge_set_helicities(bridge, error)
        call madwarp_bridge_set_channel_strategy(bridge, 3, -1.0_c_double, error)
        call check_error('an unknown strategy', 'sde_strategy')
    end subroutine

    subroutine test_sizes()
        found = -1
        call madwarp_bridge_evaluate(bridge, momenta(:, :, 1:events:2), parameters(:, 1:events:2), &
                                     found(1:events:2), error)
        call check('array sections work', near(found(1:events:2), plain(1:events:2)) .and. found(2) < 0)
        call madwarp_bridge_evaluate(bridge, momenta, parameters(:, 1:1), found, error)
        call check('one column of parameters serves all', &
                   near(found(2:2)*(1.2_c_double/1.1_c_double)**4, plain(2:2)))
        call madwarp_bridge_evaluate(bridge, momenta(:, :, 1:0), parameters, found, error)
        call check('an empty batch is no error', .not. allocated(error))
        call madwarp_bridge_evaluate(bridge, momenta(:, :3, :), parameters, found, error)
        call check_error('too few legs', 'momenta holds 3 legs: give it 4')
        call madwarp_bridge_evaluate(bridge, momenta, parameters(:, :2), found, error)
        call check_error('too few columns of parameters', 'parameters holds 2 events: give it 11')
        call madwarp_bridge_evaluate(bridge, momenta, parameters, found(:10), error)
        call check_error('too short an output', 'matrix_elements holds 10 events: give it 11')
        call madwarp_bridge_evaluate(bridge, momenta, parameters, found, error, channels=spread(4, 1, events))
        call check_error('a channel that does not exist', 'channel')
    end subroutine

    logical function near(values, expected)
        real(c_double), intent(in) :: values(:), expected(:)
        near = all(abs(values - expected) < 1e-12_c_double*expected)
    end function

    subroutine check(description, passed)
        character(*), intent(in) :: description
        logical, intent(in) :: passed
        checks = checks + 1
        if (.not. passed) failures = failures + 1
        print '(a, 1x, i0, 2a)', trim(merge('ok    ', 'not ok', passed)), checks, ' - ', description
    end subroutine

    subroutine check_error(description, words)
        character(*), intent(in) :: description, words
        if (.not. allocated(error)) error = ''
        call check('refuses '//description, index(error, words) > 0)
        deallocate (error)
    end subroutine
end program
