/* `combine` unweights the channels' files into one. Standard input has the state of Python's `random` on its
 * first line, and then the header. The output is JSON, with the new state.
 *
 *   STYLE       `columns` or `words`: see editors.h
 *   TARGET      how many events are wanted
 *   TRUNCATION  the share of the cross-section that may be cut off the largest weights to get them
 *   WEIGHT      the size of each event's weight
 *   SHORTFALL   `spread` if fewer events are to have the same sum of weights, or `keep` */
#include "events/combine/editors.h"
#include "events/combine/sources.h"
#include "events/program/combining.h"
#include "events/program/subcommands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STYLE = 3, TARGET, TRUNCATION, WEIGHT, SHORTFALL, FIRST_FILE };

typedef struct request {
    madwarp_rewriting output;
    madwarp_pool pool;
    madwarp_twister twister;
    double target, weight;
    bool spreads_shortfall;
} request;

static bool take_word(madwarp_span *line, uint32_t *word)
{
    double number;
    if (!madwarp_take_real(line, &number) || number < 0 || number > UINT32_MAX)
        return false;
    *word = (uint32_t)number;
    return true;
}

static bool read_state(madwarp_twister *twister)
{
    char text[16 * MADWARP_TWISTER_WORDS];
    if (!fgets(text, sizeof text, stdin))
        return false;
    madwarp_span line = {text, text + strlen(text)};
    uint32_t any_bits = 0;
    for (int index = 0; index < MADWARP_TWISTER_WORDS; any_bits |= twister->words[index++])
        if (!take_word(&line, &twister->words[index]))
            return false;
    return any_bits && take_word(&line, &twister->position);
}

static bool read_request(int argc, char **argv, request *self)
{
    madwarp_pool *pool = &self->pool;
    if (argc <= FIRST_FILE || (argc - FIRST_FILE) % 2 || !madwarp_output_arguments(argc, argv, &self->output))
        return false;
    pool->file_count = (size_t)(argc - FIRST_FILE) / 2;
    pool->files = madwarp_allocate(pool->file_count, sizeof *pool->files);
    char **argument = argv + FIRST_FILE;
    for (madwarp_channel_file *file = pool->files; file < pool->files + pool->file_count; file++) {
        file->path = *argument++;
        if (!madwarp_real_argument(*argument++, &file->cross_section) || file->cross_section <= 0)
            return false;
    }
    const bool has_columns = strcmp(argv[STYLE], "columns") == 0;
    self->output.edit = has_columns ? madwarp_edit_in_columns : madwarp_edit_in_own_words;
    self->spreads_shortfall = strcmp(argv[SHORTFALL], "spread") == 0;
    return (has_columns || strcmp(argv[STYLE], "words") == 0) &&
           (self->spreads_shortfall || strcmp(argv[SHORTFALL], "keep") == 0) &&
           madwarp_real_argument(argv[TARGET], &self->target) && self->target > 0 &&
           madwarp_real_argument(argv[TRUNCATION], &pool->truncation) && pool->truncation >= 0 &&
           pool->truncation <= 1 && madwarp_real_argument(argv[WEIGHT], &self->weight) && self->weight > 0 &&
           read_state(&self->twister);
}

static void print_result(const request *self, const madwarp_selection *selection)
{
    printf("{\"candidates\": %zu, \"accepted\": %zu, \"tries\": %d, \"ceiling\": %.17g, \"truncated\": "
           "%.17g, \"state\": [",
           self->pool.event_count, selection->accepted, selection->tries, selection->ceiling,
           selection->truncated / self->pool.cross_section);
    for (int index = 0; index < MADWARP_TWISTER_WORDS; index++)
        printf("%" PRIu32 ", ", self->twister.words[index]);
    printf("%" PRIu32 "]}\n", self->twister.position);
}

static int combine(request *self, madwarp_error *error)
{
    if (madwarp_pool_read(&self->pool, self->output.threads, error) != 0)
        return MADWARP_DECLINED;
    const madwarp_selection selection = madwarp_unweight(&self->pool, self->target, &self->twister);
    if (self->spreads_shortfall && (double)selection.accepted < self->target) {
        self->weight = self->weight * self->target / (double)selection.accepted;
        /* MadGraph mends these weights in a second pass, which prints all numbers anew in every release. */
        self->output.edit = madwarp_edit_in_columns;
    }
    madwarp_picked picked = {.pool = &self->pool, .selection = &selection};
    madwarp_rewriting output = self->output;
    output.next = madwarp_picked_next;
    output.source = &picked;
    output.editor = &self->weight;
    const int status = madwarp_rewrite_after_input(&output, error);
    if (status == MADWARP_DONE)
        print_result(self, &selection);
    madwarp_picked_close(&picked);
    free(selection.picks);
    return status;
}

int madwarp_combine_main(int argc, char **argv, madwarp_error *error)
{
    request self = {0};
    const int status = read_request(argc, argv, &self) ? combine(&self, error) : MADWARP_MISUSED;
    madwarp_pool_free(&self.pool);
    return status;
}
