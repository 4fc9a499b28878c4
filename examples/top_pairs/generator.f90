! A small event generator in madevent's manner. It integrates g g > t t~ at a fixed energy in three channels,
! one for each diagram, and gives each warp of a batch its own channel. Every point is evaluated twice: by
! madwarp, and by the scalar Fortran from which madwarp's kernels were compiled.
!
!     generator [BATCHES [BACKEND]]
program generator
    use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
    use madwarp
    implicit none
    include 'Source/vector.inc'

    procedure(madwarp_process_function), bind(c, name='madwarp_process_P1_gg_ttx_1') :: process
    procedure(madwarp_parameters_subroutine), bind(c, name='madwarp_parameters_P1_gg_ttx_1') :: copy_parameters
    external :: set_top, set_couplings, smatrix1

    real(real64), parameter :: pi = acos(-1.0_real64), picobarns = 0.3893793721e9_real64 ! in 1/GeV^2
    real(real64), parameter :: top_mass = 173, beam_energy = 500, alpha_s = 0.118_real64
    real(real64), parameter :: s = 4*beam_energy**2, rho = 4*top_mass**2/s, beta = sqrt(1 - rho)
    real(real64), parameter :: rapidity_span = log((1 + beta)/(1 - beta))
    integer, parameter :: s_channel = 1, t_channel = 2, u_channel = 3

    type(madwarp_bridge) :: bridge
    character(:), allocatable :: error
    real(real64), allocatable :: parameters(:, :)
    real(real64) :: points(3) = 0, sums(3) = 0, squares(3) = 0
    real(real64) :: kernel_seconds = 0, fortran_seconds = 0, worst_difference = 0
    integer :: batch, batches

    call start()
    do batch = 1, batches
        call integrate_batch()
    end do
    call report()

contains

    subroutine start()
        character(64) :: argument
        integer :: i, status, seed_size
        argument = '2000'
        if (command_argument_count() >= 1) call get_command_argument(1, argument)
        read (argument, '(i64)', iostat=status) batches
        if (status /= 0) batches = 0
        if (batches < 1) call fail('BATCHES must be a positive integer. Usage: generator [BATCHES [BACKEND]]')

        argument = 'auto'
        if (command_argument_count() >= 2) call get_command_argument(2, argument)
        call madwarp_bridge_create(bridge, process(), error, backend=argument)
        if (allocated(error)) call fail(error)

        call set_top(top_mass, 0.0_real64)
        do i = 1, vecsize_memmax
            call set_couplings(sqrt(4*pi*alpha_s), i)
        end do
        ! The coupling does not run here, so one column of parameters serves every event.
        allocate (parameters(madwarp_bridge_count(bridge, madwarp_count_parameters), 1))
        call copy_parameters(1, parameters)

        call random_seed(size=seed_size)
        call random_seed(put=[(7919*i, i=1, seed_size)])
    end subroutine

    subroutine integrate_batch()
        real(real64), save :: momenta(0:3, 4, vecsize_memmax)
        real(real64), dimension(vecsize_memmax), save :: weights, helicity_randoms, colour_randoms, kernel, fortran
        integer, dimension(vecsize_memmax), save :: channels, helicities, colours
        integer :: iconfig_vec(nb_warp), i
        real(real64) :: started

        iconfig_vec = [(1 + mod(batch + i, 3), i=1, nb_warp)]
        call madwarp_shape_expand(madwarp_shape(warp_size, nb_warp), iconfig_vec, channels, error)
        if (allocated(error)) call fail(error)
        do i = 1, vecsize_memmax
            call sample(channels(i), momenta(:, :, i), weights(i))
        end do
        call random_number(helicity_randoms)
        call random_number(colour_randoms)

        started = seconds()
        call madwarp_bridge_evaluate(bridge, momenta, parameters, kernel, error, channels=channels, &
                                     helicity_randoms=helicity_randoms, colour_randoms=colour_randoms, &
                                     helicities=helicities, colours=colours)
        if (allocated(error)) call fail(error)
        kernel_seconds = kernel_seconds + (seconds() - started)

        started = seconds()
        do i = 1, vecsize_memmax
            call smatrix1(momenta(:, :, i), helicity_randoms(i), colour_randoms(i), channels(i), i, fortran(i), &
                          helicities(i), colours(i))
        end do
        fortran_seconds = fortran_seconds + (seconds() - started)

        worst_difference = max(worst_difference, maxval(abs(kernel/fortran - 1)))
        do i = 1, vecsize_memmax
            points(channels(i)) = points(channels(i)) + 1
            sums(channels(i)) = sums(channels(i)) + weights(i)*kernel(i)
            squares(channels(i)) = squares(channels(i)) + (weights(i)*kernel(i))**2
        end do
    end subroutine

    ! Draws a point. The t and u channels follow their top propagators, 1/(1 -+ beta cos(theta)). `weight` turns
    ! a matrix element into picobarns.
    subroutine sample(channel, p, weight)
        integer, intent(in) :: channel
        real(real64), intent(out) :: p(0:3, 4), weight
        real(real64) :: random(2), propagator, cosine, sine
        call random_number(random)
        if (channel == s_channel) then
            cosine = 2*random(1) - 1
            weight = 2
        else
            propagator = (1 - beta)*exp(random(1)*rapidity_span)
            cosine = merge(1, -1, channel == t_channel)*(1 - propagator)/beta
            weight = propagator*rapidity_span/beta
        end if
        weight = weight*picobarns*beta/(32*pi*s)
        sine = sqrt(max(1 - cosine**2, 0.0_real64))
        p(:, 1) = beam_energy*[1, 0, 0, 1]
        p(:, 2) = beam_energy*[1, 0, 0, -1]
        p(1:3, 3) = beam_energy*beta*[sine*cos(2*pi*random(2)), sine*sin(2*pi*random(2)), cosine]
        p(1:3, 4) = -p(1:3, 3)
        p(0, 3:4) = beam_energy
    end subroutine

    subroutine report()
        character(*), parameter :: row = '(2x, a, t26, f10.4, :, " +- ", f6.4)', names = 'stu'
        real(real64) :: means(3), variances(3), analytic, pull
        integer :: channel
        means = sums/points
        variances = (squares/points - means**2)/points
        analytic = picobarns*pi*alpha_s**2/(3*s)*((1 + rho + rho**2/16)*rapidity_span - beta*(28 + 31*rho)/16)
        pull = (sum(means) - analytic)/sqrt(sum(variances))

        print '(a, i0, a, i0, a, i0, a, i0)', 'g g > t t~ at ', nint(sqrt(s)), ' GeV: ', nint(sum(points), int64), &
            ' points, in batches of ', nb_warp, ' warps of ', warp_size
        print '(/, a)', 'Cross-section (pb)'
        do channel = s_channel, u_channel
            print row, names(channel:channel)//' channel', means(channel), sqrt(variances(channel))
        end do
        print row, 'madwarp', sum(means), sqrt(sum(variances))
        print row, 'analytic', analytic
        print '(/, a)', 'Matrix elements a second'
        print '(2x, a, t26, es10.2)', 'scalar Fortran', sum(points)/fortran_seconds
        print '(2x, a, t26, es10.2, 4x, f0.1, a)', 'madwarp, '//madwarp_bridge_backend(bridge), &
            sum(points)/kernel_seconds, fortran_seconds/kernel_seconds, ' times as many'
        print '(/, a, es8.1)', 'Largest relative difference between the two:', worst_difference
        call madwarp_bridge_destroy(bridge)

        if (.not. worst_difference < 1e-10_real64) call fail('the kernels disagree with the Fortran')
        if (.not. abs(pull) < 5) call fail('the cross-section is over five errors from the analytic one')
    end subroutine

    real(real64) function seconds()
        integer(int64) :: ticks, rate
        call system_clock(ticks, rate)
        seconds = real(ticks, real64)/real(rate, real64)
    end function

    subroutine fail(message)
        character(*), intent(in) :: message
        write (error_unit, '(2a)') 'generator: ', message
        stop 1
    end subroutine
end program
