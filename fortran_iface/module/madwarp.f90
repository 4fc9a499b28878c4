! The Fortran interface of libmadwarp. Names and meanings are those of madwarp.h, but everything counts from 1,
! and arrays are checked against the process's sizes. A routine that fails allocates `error`, which then gives
! the cause and the cure.
module madwarp
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: madwarp_version, madwarp_process_function, madwarp_parameters_subroutine
    public :: madwarp_bridge_create, madwarp_bridge_destroy, madwarp_bridge_backend, madwarp_bridge_count
    public :: madwarp_bridge_parameter, madwarp_bridge_helicity, madwarp_bridge_set_helicities
    public :: madwarp_bridge_set_channel_strategy, madwarp_bridge_set_threads, madwarp_bridge_evaluate
    public :: madwarp_bridge_notice
    public :: madwarp_shape_warps_used, madwarp_shape_expand
    public :: madwarp_count_legs, madwarp_count_incoming, madwarp_count_helicities, madwarp_count_colour_flows
    public :: madwarp_count_channels, madwarp_count_parameters, madwarp_count_lanes, madwarp_count_flops

    real(c_double), parameter, public :: madwarp_no_channel_weight = -1

    enum, bind(c)
        enumerator :: madwarp_count_legs, madwarp_count_incoming, madwarp_count_helicities
        enumerator :: madwarp_count_colour_flows, madwarp_count_channels, madwarp_count_parameters
        enumerator :: madwarp_count_lanes, madwarp_count_flops
    end enum

    type, public :: madwarp_bridge
        private
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public, bind(c) :: madwarp_shape
        integer(c_int) :: warp_size, nb_warp
    end type

    type, bind(c) :: c_error
        character(kind=c_char) :: message(512)
    end type

    type, bind(c) :: c_batch
        integer(c_size_t) :: size = 0, event_count = 0
        type(c_ptr) :: momenta = c_null_ptr, parameters = c_null_ptr
        integer(c_size_t) :: parameter_stride = 0
        type(c_ptr) :: channels = c_null_ptr, configs = c_null_ptr, fixed_helicities = c_null_ptr
        type(c_ptr) :: helicity_randoms = c_null_ptr, colour_randoms = c_null_ptr
        type(c_ptr) :: matrix_elements = c_null_ptr, helicities = c_null_ptr, colours = c_null_ptr
        type(c_ptr) :: colour_weights = c_null_ptr, channel_weights = c_null_ptr
    end type

    ! The two routines that a kernel archive defines for each process.
    abstract interface
        type(c_ptr) function madwarp_process_function() bind(c)
            import
        end function
        subroutine madwarp_parameters_subroutine(ivec, values) bind(c)
            import
            integer(c_int), value :: ivec
            real(c_double), intent(out) :: values(*)
        end subroutine
    end interface

    interface
        integer(c_size_t) function c_length(text) bind(c, name='strlen')
            import
            type(c_ptr), value :: text
        end function
        type(c_ptr) function c_version() bind(c, name='madwarp_version')
            import
        end function
        type(c_ptr) function c_create(process, backend, precision, error) bind(c, name='madwarp_bridge_create')
            import
            type(c_ptr), value :: process
            character(kind=c_char), intent(in) :: backend(*), precision(*)
            type(c_error), intent(out) :: error
        end function
        subroutine c_destroy(bridge) bind(c, name='madwarp_bridge_destroy')
            import
            type(c_ptr), value :: bridge
        end subroutine
        type(c_ptr) function c_backend(bridge) bind(c, name='madwarp_bridge_backend')
            import
            type(c_ptr), value :: bridge
        end function
        type(c_ptr) function c_notice(bridge) bind(c, name='madwarp_bridge_notice')
            import
            type(c_ptr), value :: bridge
        end function
        integer(c_long) function c_count(bridge, what) bind(c, name='madwarp_bridge_count')
            import
            type(c_ptr), value :: bridge
            integer(c_int), value :: what
        end function
        type(c_ptr) function c_parameter(bridge, number) bind(c, name='madwarp_bridge_parameter')
            import
            type(c_ptr), value :: bridge
            integer(c_int), value :: number
        end function
        type(c_ptr) function c_helicity(bridge, helicity) bind(c, name='madwarp_bridge_helicity')
            import
            type(c_ptr), value :: bridge
            integer(c_int), value :: helicity
        end function
        integer(c_int) function c_set_helicities(bridge, live, weights, error) &
            bind(c, name='madwarp_bridge_set_helicities')
            import
            type(c_ptr), value :: bridge, live, weights
            type(c_error), intent(out) :: error
        end function
        integer(c_int) function c_set_channel_strategy(bridge, sde_strategy, tmin_for_channel, error) &
            bind(c, name='madwarp_bridge_set_channel_strategy')
            import
            type(c_ptr), value :: bridge
            integer(c_int), value :: sde_strategy
            real(c_double), value :: tmin_for_channel
            type(c_error), intent(out) :: error
        end function
        integer(c_int) function c_set_threads(bridge, threads, error) bind(c, name='madwarp_bridge_set_threads')
            import
            type(c_ptr), value :: bridge
            integer(c_int), value :: threads
            type(c_error), intent(out) :: error
        end function
        integer(c_int) function c_evaluate(bridge, batch, error) bind(c, name='madwarp_bridge_evaluate')
            import
            type(c_ptr), value :: bridge
            type(c_batch), intent(in) :: batch
            type(c_error), intent(out) :: error
        end function
        integer(c_int) function c_warps_used(shape, event_count, error) bind(c, name='madwarp_shape_warps_used')
            import
            type(madwarp_shape), intent(in) :: shape
            integer(c_size_t), value :: event_count
            type(c_error), intent(out) :: error
        end function
        integer(c_int) function c_expand(shape, event_count, per_warp, per_event, error) &
            bind(c, name='madwarp_shape_expand')
            import
            type(madwarp_shape), intent(in) :: shape
            integer(c_size_t), value :: event_count
            integer(c_int), intent(in) :: per_warp(*)
            integer(c_int), intent(out) :: per_event(*)
            type(c_error), intent(out) :: error
        end function
    end interface

contains

    function madwarp_version() result(version)
        character(:), allocatable :: version
        call copy_text(c_version(), version)
    end function

    ! `process` is what the archive's madwarp_process_NAME() returns. A bridge that exists is destroyed first.
    subroutine madwarp_bridge_create(bridge, process, error, backend, precision)
        type(madwarp_bridge), intent(inout) :: bridge
        type(c_ptr), intent(in) :: process
        character(:), allocatable, intent(out) :: error
        character(*), intent(in), optional :: backend, precision
        character(:), allocatable :: backend_name, precision_name
        type(c_error) :: failure
        backend_name = 'auto'
        precision_name = 'double'
        if (present(backend)) backend_name = trim(backend)
        if (present(precision)) precision_name = trim(precision)
        call madwarp_bridge_destroy(bridge)
        bridge%handle = c_create(process, backend_name//c_null_char, precision_name//c_null_char, failure)
        if (.not. c_associated(bridge%handle)) call copy_error(failure, error)
    end subroutine

    subroutine madwarp_bridge_destroy(bridge)
        type(madwarp_bridge), intent(inout) :: bridge
        if (c_associated(bridge%handle)) call c_destroy(bridge%handle)
        bridge%handle = c_null_ptr
    end subroutine

    ! The five queries give '', -1 or no entries for what does not exist, the bridge included.
    function madwarp_bridge_backend(bridge) result(backend)
        type(madwarp_bridge), intent(in) :: bridge
        character(:), allocatable :: backend
        backend = ''
        if (c_associated(bridge%handle)) call copy_text(c_backend(bridge%handle), backend)
    end function

    function madwarp_bridge_notice(bridge) result(notice)
        type(madwarp_bridge), intent(in) :: bridge
        character(:), allocatable :: notice
        notice = ''
        if (c_associated(bridge%handle)) call copy_text(c_notice(bridge%handle), notice)
    end function

    integer(c_long) function madwarp_bridge_count(bridge, what) result(count)
        type(madwarp_bridge), intent(in) :: bridge
        integer(c_int), intent(in) :: what
        count = -1
        if (c_associated(bridge%handle)) count = c_count(bridge%handle, what)
    end function

    function madwarp_bridge_parameter(bridge, number) result(name)
        type(madwarp_bridge), intent(in) :: bridge
        integer, intent(in) :: number
        character(:), allocatable :: name
        name = ''
        if (c_associated(bridge%handle)) call copy_text(c_parameter(bridge%handle, number - 1), name)
    end function

    function madwarp_bridge_helicity(bridge, helicity) result(row)
        type(madwarp_bridge), intent(in) :: bridge
        integer, intent(in) :: helicity
        integer, allocatable :: row(:)
        integer(c_int), pointer :: values(:)
        type(c_ptr) :: address
        address = c_null_ptr
        if (c_associated(bridge%handle)) address = c_helicity(bridge%handle, helicity)
        if (c_associated(address)) then
            call c_f_pointer(address, values, [madwarp_bridge_count(bridge, madwarp_count_legs)])
            allocate (row, source=values)
        else
            allocate (row(0))
        end if
    end function

    subroutine madwarp_bridge_set_helicities(bridge, error, live, weights)
        type(madwarp_bridge), intent(in) :: bridge
        character(:), allocatable, intent(out) :: error
        logical, intent(in), optional :: live(:)
        real(c_double), intent(in), optional, contiguous, target :: weights(:)
        integer(c_int), allocatable, target :: flags(:)
        type(c_ptr) :: live_address, weight_address
        type(c_error) :: failure
        integer :: rows
        if (missing(bridge, error)) return
        rows = int(madwarp_bridge_count(bridge, madwarp_count_helicities))
        if (present(live)) call require('live', size(live), rows, 'helicities', error)
        if (present(weights)) call require('weights', size(weights), rows, 'helicities', error)
        if (allocated(error)) return
        live_address = c_null_ptr
        weight_address = c_null_ptr
        if (present(live)) then
            allocate (flags(rows))
            flags(:) = merge(1, 0, live)
            live_address = c_loc(flags)
        end if
        if (present(weights)) weight_address = c_loc(weights)
        if (c_set_helicities(bridge%handle, live_address, weight_address, failure) < 0) &
            call copy_error(failure, error)
    end subroutine

    subroutine madwarp_bridge_set_channel_strategy(bridge, sde_strategy, tmin_for_channel, error)
        type(madwarp_bridge), intent(in) :: bridge
        integer, intent(in) :: sde_strategy
        real(c_double), intent(in) :: tmin_for_channel
        character(:), allocatable, intent(out) :: error
        type(c_error) :: failure
        if (missing(bridge, error)) return
        if (c_set_channel_strategy(bridge%handle, sde_strategy, tmin_for_channel, failure) < 0) &
            call copy_error(failure, error)
    end subroutine

    subroutine madwarp_bridge_set_threads(bridge, threads, error)
        type(madwarp_bridge), intent(in) :: bridge
        integer, intent(in) :: threads
        character(:), allocatable, intent(out) :: error
        type(c_error) :: failure
        if (missing(bridge, error)) return
        if (c_set_threads(bridge%handle, threads, failure) < 0) call copy_error(failure, error)
    end subroutine

    ! Evaluates every event of momenta(0:3, leg, event). The other arrays may be longer than the batch, as
    ! madevent's are. `parameters` has a column for each event, or a single one that all share.
    subroutine madwarp_bridge_evaluate(bridge, momenta, parameters, matrix_elements, error, channels, configs, &
                                       fixed_helicities, helicity_randoms, colour_randoms, helicities, colours, &
                                       colour_weights, channel_weights)
        type(madwarp_bridge), intent(in) :: bridge
        real(c_double), intent(in), contiguous, target :: momenta(:, :, :), parameters(:, :)
        real(c_double), intent(inout), contiguous, target :: matrix_elements(:)
        character(:), allocatable, intent(out) :: error
        integer(c_int), intent(in), optional, contiguous, target :: channels(:), configs(:), fixed_helicities(:)
        real(c_double), intent(in), optional, contiguous, target :: helicity_randoms(:), colour_randoms(:)
        integer(c_int), intent(inout), optional, contiguous, target :: helicities(:), colours(:)
        real(c_double), intent(inout), optional, contiguous, target :: colour_weights(:, :), channel_weights(:)
        type(c_batch) :: batch
        type(c_error) :: failure

        if (missing(bridge, error)) return
        call require('momenta', size(momenta, 1), 4, 'components', error)
        call require('momenta', size(momenta, 2), counted(madwarp_count_legs), 'legs', error)
        call require('parameters', size(parameters, 1), counted(madwarp_count_parameters), 'rows', error)
        if (present(colour_weights)) call require('colour_weights', size(colour_weights, 1), &
                                                  counted(madwarp_count_colour_flows), 'colour flows', error)
        if (allocated(error) .or. size(momenta, 3) == 0) return

        batch%size = c_sizeof(batch)
        batch%event_count = size(momenta, 3)
        batch%momenta = c_loc(momenta)
        batch%parameters = c_loc(parameters)
        if (size(parameters, 2) /= 1) then
            batch%parameter_stride = size(parameters, 1)
            call take('parameters', size(parameters, 2), c_loc(parameters), batch%parameters)
        end if
        call take('matrix_elements', size(matrix_elements), c_loc(matrix_elements), batch%matrix_elements)
        if (present(channels)) call take('channels', size(channels), c_loc(channels), batch%channels)
        if (present(configs)) call take('configs', size(configs), c_loc(configs), batch%configs)
        if (present(fixed_helicities)) &
            call take('fixed_helicities', size(fixed_helicities), c_loc(fixed_helicities), batch%fixed_helicities)
        if (present(helicity_randoms)) &
            call take('helicity_randoms', size(helicity_randoms), c_loc(helicity_randoms), batch%helicity_randoms)
        if (present(colour_randoms)) &
            call take('colour_randoms', size(colour_randoms), c_loc(colour_randoms), batch%colour_randoms)
        if (present(helicities)) call take('helicities', size(helicities), c_loc(helicities), batch%helicities)
        if (present(colours)) call take('colours', size(colours), c_loc(colours), batch%colours)
        if (present(colour_weights)) &
            call take('colour_weights', size(colour_weights, 2), c_loc(colour_weights), batch%colour_weights)
        if (present(channel_weights)) &
            call take('channel_weights', size(channel_weights), c_loc(channel_weights), batch%channel_weights)
        if (allocated(error)) return
        if (c_evaluate(bridge%handle, batch, failure) < 0) call copy_error(failure, error)

    contains

        integer function counted(what)
            integer(c_int), intent(in) :: what
            counted = int(madwarp_bridge_count(bridge, what))
        end function

        subroutine take(name, events, address, member)
            character(*), intent(in) :: name
            integer, intent(in) :: events
            type(c_ptr), intent(in) :: address
            type(c_ptr), intent(out) :: member
            call require(name, min(events, size(momenta, 3)), size(momenta, 3), 'events', error)
            member = address
        end subroutine
    end subroutine

    subroutine madwarp_shape_warps_used(shape, event_count, nb_warp_used, error)
        type(madwarp_shape), intent(in) :: shape
        integer, intent(in) :: event_count
        integer, intent(out) :: nb_warp_used
        character(:), allocatable, intent(out) :: error
        type(c_error) :: failure
        nb_warp_used = c_warps_used(shape, int(max(event_count, 0), c_size_t), failure)
        if (nb_warp_used < 0) call copy_error(failure, error)
    end subroutine

    ! Fills all of `per_event` from an array with one entry a warp, such as imirror_vec or iconfig_vec.
    subroutine madwarp_shape_expand(shape, per_warp, per_event, error)
        type(madwarp_shape), intent(in) :: shape
        integer(c_int), intent(in) :: per_warp(:)
        integer(c_int), intent(out) :: per_event(:)
        character(:), allocatable, intent(out) :: error
        type(c_error) :: failure
        integer :: nb_warp_used
        call madwarp_shape_warps_used(shape, size(per_event), nb_warp_used, error)
        call require('per_warp', min(size(per_warp), nb_warp_used), nb_warp_used, 'warps', error)
        if (allocated(error)) return
        if (c_expand(shape, size(per_event, kind=c_size_t), per_warp, per_event, failure) < 0) &
            call copy_error(failure, error)
    end subroutine

    logical function missing(bridge, error)
        type(madwarp_bridge), intent(in) :: bridge
        character(:), allocatable, intent(inout) :: error
        missing = .not. c_associated(bridge%handle)
        if (missing) error = 'the bridge does not exist: call madwarp_bridge_create first'
    end function

    ! Reports an array of the wrong extent, unless there is an error already.
    subroutine require(name, extent, needed, unit, error)
        character(*), intent(in) :: name, unit
        integer, intent(in) :: extent, needed
        character(:), allocatable, intent(inout) :: error
        character(160) :: line
        if (allocated(error) .or. extent == needed) return
        write (line, '(2a, i0, 3a, i0)') name, ' holds ', extent, ' ', unit, ': give it ', needed
        error = trim(line)
    end subroutine

    subroutine copy_error(failure, error)
        type(c_error), intent(in), target :: failure
        character(:), allocatable, intent(out) :: error
        call copy_text(c_loc(failure), error)
    end subroutine

    subroutine copy_text(address, text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        text = ''
        if (.not. c_associated(address)) return
        call c_f_pointer(address, letters, [c_length(address)])
        text = transfer(letters, repeat(' ', size(letters)))
    end subroutine
end module
