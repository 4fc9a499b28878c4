/* Opens a module, and finds its routines by their names. */
#include "events/reweight/module.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The parameters of so many events stay in a core's cache until its kernel reads them. */
enum { CPU_BATCH = 512 };

#define BRIDGE_FUNCTIONS(DO) DO(create) DO(destroy) DO(count) DO(helicity) DO(evaluate) DO(backend)

typedef struct kernel {
    madwarp_bridge *bridge;
    void (*copy_parameters)(int ivec, double *values);
    size_t legs, parameter_count;
} kernel;

struct madwarp_module {
    void *handle;
    const madwarp_theory *theory;
    const char *path, *wanted_backend, *last_backend;
    kernel *kernels;
    double *parameters;
    size_t parameter_capacity;
    bool has_running;
    madwarp_running running; /* that of the model's couplings at present */

    /* plugin/madwarp/reweight/model.F defines these two. */
    void (*set_card)(const double *values);
    void (*set_running)(double scale, double alpha_s);
#define DECLARE(name) __typeof__(madwarp_bridge_##name) *name;
    BRIDGE_FUNCTIONS(DECLARE)
};

/* `function` is the address of a pointer to a function. */
static bool find(const madwarp_module *self, const char *prefix, const char *name, void *function,
                 madwarp_error *error)
{
    madwarp_buffer symbol = {0};
    madwarp_buffer_format(&symbol, "%s%s", prefix, name);
    void *address = dlsym(self->handle, symbol.text);
    if (!address)
        madwarp_error_set(error, "%s lacks %s: delete its folder", self->path, symbol.text);
    madwarp_buffer_free(&symbol);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

madwarp_module *madwarp_module_open(const madwarp_theory *theory, size_t copy, const char *backend,
                                    madwarp_error *error)
{
    madwarp_module *self = madwarp_allocate(1, sizeof *self);
    *self = (madwarp_module){.handle = dlopen(theory->paths[copy], RTLD_NOW | RTLD_LOCAL),
                             .theory = theory,
                             .wanted_backend = backend,
                             .path = theory->paths[copy],
                             .kernels = madwarp_allocate(theory->subprocess_count, sizeof(kernel))};
#define FIND(name) &&find(self, "madwarp_bridge_", #name, (void *)&self->name, error)
    if (!self->handle)
        madwarp_error_set(error, "the kernels do not load here: %s", dlerror());
    else if (find(self, "madwarp_model_", "set_card", (void *)&self->set_card, error) &&
             find(self, "madwarp_model_", "set_running", (void *)&self->set_running, error)
                 BRIDGE_FUNCTIONS(FIND))
        return self;
    madwarp_module_close(self);
    return NULL;
}

/* The shared object stays loaded, since a GPU's driver may still have threads in it. */
void madwarp_module_close(madwarp_module *self)
{
    for (size_t index = 0; index < self->theory->subprocess_count; index++)
        if (self->kernels[index].bridge)
            self->destroy(self->kernels[index].bridge);
    free(self->kernels);
    free(self->parameters);
    free(self);
}

int madwarp_module_prepare(madwarp_module *self, size_t subprocess, madwarp_error *error)
{
    kernel *own = &self->kernels[subprocess];
    if (own->bridge)
        return 0;
    const char *name = self->theory->subprocesses[subprocess].name;
    const madwarp_process *(*process)(void);
    if (!find(self, "madwarp_process_", name, (void *)&process, error) ||
        !find(self, "madwarp_parameters_", name, (void *)&own->copy_parameters, error))
        return -1;
    own->bridge = self->create(process(), self->wanted_backend, "double", error);
    if (!own->bridge)
        return -1;
    own->legs = (size_t)self->count(own->bridge, MADWARP_COUNT_LEGS);
    own->parameter_count = (size_t)self->count(own->bridge, MADWARP_COUNT_PARAMETERS);
    for (size_t index = 0; index < self->theory->flavour_count; index++) {
        const madwarp_flavours *flavours = &self->theory->flavours[index];
        if (flavours->subprocess == subprocess && (size_t)flavours->count != own->legs)
            return madwarp_error_set(error, "the leshouche.inc of %s has other legs than its matrix element",
                                     name);
    }
    return 0;
}

int madwarp_module_helicity(const madwarp_module *self, size_t subprocess, const int *values)
{
    const kernel *own = &self->kernels[subprocess];
    const int *row;
    for (int number = 1; (row = self->helicity(own->bridge, number)); number++)
        if (memcmp(row, values, own->legs * sizeof *row) == 0)
            return number;
    return 0;
}

void madwarp_module_set_point(madwarp_module *self, const madwarp_point *point)
{
    self->set_card(point->parameters.items);
    self->has_running = false;
}

static void fill_parameters(madwarp_module *self, const kernel *own, const madwarp_running *running,
                            size_t count)
{
    self->parameters = madwarp_grow(self->parameters, &self->parameter_capacity,
                                    count * own->parameter_count + 1, sizeof(double));
    for (size_t event = 0; event < count; event++) {
        const madwarp_running wanted = running[event];
        if (!self->has_running || wanted.scale != self->running.scale ||
            wanted.alpha_s != self->running.alpha_s)
            self->set_running(wanted.scale, wanted.alpha_s);
        self->has_running = true;
        self->running = wanted;
        own->copy_parameters(1, self->parameters + event * own->parameter_count);
    }
}

int madwarp_module_evaluate(madwarp_module *self, const madwarp_module_batch *batch, madwarp_error *error)
{
    const kernel *own = &self->kernels[batch->subprocess];
    const bool is_for_gpu = !strcmp(self->wanted_backend, "cuda") || !strcmp(self->wanted_backend, "hip");
    const size_t most = is_for_gpu ? batch->count : CPU_BATCH;
    for (size_t first = 0; first < batch->count; first += most) {
        const size_t count = batch->count - first < most ? batch->count - first : most;
        fill_parameters(self, own, batch->running + first, count);
        const madwarp_batch part = {.size = sizeof part,
                                    .event_count = count,
                                    .momenta = batch->momenta + first * own->legs * 4,
                                    .parameters = self->parameters,
                                    .parameter_stride = own->parameter_count,
                                    .fixed_helicities = batch->helicities + first,
                                    .matrix_elements = batch->matrix_elements + first};
        if (self->evaluate(own->bridge, &part, error) != 0)
            return -1;
        self->last_backend = self->backend(own->bridge);
    }
    return 0;
}

const char *madwarp_module_backend(const madwarp_module *self)
{
    return self->last_backend;
}
