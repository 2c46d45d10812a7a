/* Searches for inputs that reach more of the original.
 *
 * A compilation costs as much as hundreds of runs, so the original is compiled once under the
 * coverage probe and run on many inputs. Each is a variation of one that was kept, and is kept in
 * turn if it sets a mark that too few others have. The modules are then compared on those kept.
 *
 * An input on which the original does something undefined, or gives only NaNs, proves nothing. But
 * if it reaches something new it becomes the draft, which is varied in search of an input that
 * reaches as far with fewer such flaws, and at last with none.
 *
 * Budgets count steps and runs, never time, so the same seed finds the same inputs. */
#include "vk_runner/judge/search.h"

enum {
    /* To reach code is not yet to show its result, so each mark is wanted from several inputs. */
    WITNESSES = 3,
    /* The first variations are compared on whatever they reach: arithmetic has no marks. */
    LEAST_RUNS = 2 * SOURCE_COUNT,
    LEAST_PATIENCE = 64, /* runs without a new mark */
    DRAFT_PATIENCE = 24, /* variations of a draft without progress */
    LONGEST_ARRAY = 1 << 18,
    MAX_FOUND_BYTES = 64 << 20,

    /* A run that takes more steps than this is scaled down. */
    STEPS_PER_RUN = 1 << 27,
    MOST_STEPS_PER_INVOCATION = 1 << 22,
    LEAST_STEPS_PER_INVOCATION = 1 << 13,
    /* The default budget grows with the module, as the time to compile it does. */
    STEPS_PER_WORD = 100000,
    STEPS_TO_START_A_RUN = 100000,
    STEPS_PER_BYTE = 2,
};

typedef struct {
    Session *session;
    Varier *varier;
    uint32_t mark_count;
    uint8_t *witnesses; /* for each mark, how many sound trials set it */
    uint32_t missing;   /* marks that lack some */
    WordList parents;   /* the trials to vary */
    bool has_failed;    /* the driver did, so more runs could each cost a timeout */

    /* The rest is for one setting of the specialization constants. */
    uint32_t setting;
    uint32_t limit;           /* of one invocation's steps */
    uint32_t room, last_room; /* for more trials, and what of that only new marks may take */
    TrialInputs draft;
    uint32_t draft_tries;
} Search;

typedef enum {
    GAIN_NONE,
    GAIN_WITNESS,
    GAIN_MARK
} Gain;

static Gain gain_of(const Search *s, const Reading *reading)
{
    Gain gain = GAIN_NONE;
    for (uint32_t mark = 0; mark < s->mark_count && gain != GAIN_MARK; mark++)
        if (s->witnesses[mark] < WITNESSES && has_mark(reading->marks, mark))
            gain = s->witnesses[mark] ? GAIN_WITNESS : GAIN_MARK;
    return gain;
}

static void adopt(Search *s, uint32_t trial)
{
    const Reading *reading = &s->session->trials[trial].reading;
    VEC_PUSH(&s->session->context.arena, s->parents, trial);
    for (uint32_t mark = 0; reading_is_sound(reading) && mark < s->mark_count; mark++)
        if (s->witnesses[mark] < WITNESSES && has_mark(reading->marks, mark))
            s->missing -= ++s->witnesses[mark] == WITNESSES;
}

static bool read_trial(Search *s, uint32_t trial, uint32_t limit)
{
    Reading *reading = &s->session->trials[trial].reading;
    s->has_failed = !take_reading(s->session, trial, limit, reading);
    return !s->has_failed && !reading->is_cut_short;
}

/* --- The standard trials --- */

static uint32_t step_limit(const Rig *rig)
{
    uint64_t share = STEPS_PER_RUN / rig_invocations(rig);
    return (uint32_t)MAX(MIN(share, MOST_STEPS_PER_INVOCATION), LEAST_STEPS_PER_INVOCATION);
}

/* Tries ever smaller integers until the trial ends. They stay above 0, which as the step of a loop
 * would never end. False if none helps, and the trial is then as it was. */
static bool scale_until_it_ends(Search *s, uint32_t trial)
{
    static const uint32_t ceilings[] = {0, 8, 3, 1};
    for (size_t i = 0; i < COUNT_OF(ceilings) && !s->has_failed; i++) {
        s->session->trials[trial].ceiling = ceilings[i];
        if (read_trial(s, trial, step_limit(&s->session->rig)))
            return true;
        session_forget_inputs(s->session, trial);
    }
    s->session->trials[trial].ceiling = 0;
    return false;
}

static void read_standard_trials(Search *s)
{
    Session *session = s->session;
    for (uint32_t t = 0; t < TRIAL_ZEROS && !s->has_failed; t++) {
        if (session->trials[t].setting != s->setting || !trial_applies(&session->rig, t) ||
            !scale_until_it_ends(s, t))
            continue;
        adopt(s, t);
        session->is_measured = true;
        if (session->rig.job.memory_size > MAX_FOUND_BYTES / TRIAL_COUNT)
            session_forget_inputs(session, t);
    }
}

/* A shader with fixed sizes, such as a tiled matrix product, reads past the usual runtime arrays on
 * any input. Returns the length that the most modest trial needs, or 0 if that is not the trouble.
 */
static uint32_t needed_length(const Search *s)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < s->parents.count; i++) {
        const Reading *reading = &s->session->trials[s->parents.items[i]].reading;
        if (reading->deed != UNDEFINED_INDEX)
            return 0;
        least = MIN(least, reading->largest_index);
    }
    return least < LONGEST_ARRAY ? 2 * least : 0;
}

/* --- Variations --- */

static uint32_t flaws_of(const Reading *reading)
{
    return reading->deed_count + (reading->trace == TRACE_NANS);
}

static void drop_draft(Search *s)
{
    session_release(s->session, s->draft.memory);
    s->draft.memory = NULL;
}

/* Takes the inputs as the draft, if they are a better one. */
static bool offer_draft(Search *s, const TrialInputs *inputs, bool is_from_draft)
{
    uint32_t flaws = flaws_of(&inputs->reading);
    if (s->draft.memory && (!is_from_draft || flaws > flaws_of(&s->draft.reading)))
        return false;
    if (!s->draft.memory || flaws < flaws_of(&s->draft.reading))
        s->draft_tries = 0;
    drop_draft(s);
    s->draft = *inputs;
    return true;
}

/* The first runs each draw all values from one source. */
static TrialInputs make_variation(Search *s, uint32_t run, bool is_from_draft)
{
    Session *session = s->session;
    /* Later parents reach further, so they are chosen more often. */
    uint32_t first = random_below(s->varier, s->parents.count);
    uint32_t second = random_below(s->varier, s->parents.count);
    uint32_t parent = s->parents.items[run < SOURCE_COUNT ? 0 : MAX(first, second)];
    TrialInputs inputs = {.kind = is_from_draft ? s->draft.kind : session->trials[parent].kind,
                          .setting = s->setting};
    inputs.memory =
        session_copy(session, is_from_draft ? s->draft.memory : session_inputs(session, parent));
    if (run < SOURCE_COUNT)
        vary_all(s->varier, (Source)run, inputs.memory);
    else
        vary_some(s->varier, inputs.memory);
    finish_inputs(&session->rig, inputs.kind, inputs.memory);
    return inputs;
}

/* Returns whether the variation set a new mark, and adds what it cost to `steps`. */
static bool try_variation(Search *s, uint32_t run, uint64_t *steps)
{
    Session *session = s->session;
    bool is_from_draft = s->draft.memory && run >= SOURCE_COUNT && run % 2;
    uint32_t trial = session->trial_count;
    TrialInputs *inputs = &session->trials[trial];
    *inputs = make_variation(s, run, is_from_draft);
    bool has_ended = read_trial(s, trial, s->limit);
    *steps += inputs->reading.steps;
    Gain gain = has_ended ? gain_of(s, &inputs->reading) : GAIN_NONE;
    bool is_wanted = gain == GAIN_MARK || ((gain || run < LEAST_RUNS) && s->room > s->last_room);
    bool is_kept = is_wanted && reading_is_sound(&inputs->reading);
    if (is_kept) {
        session->trial_count++;
        s->room--;
        adopt(s, trial);
    } else if (gain != GAIN_MARK || !offer_draft(s, inputs, is_from_draft)) {
        session_forget_inputs(session, trial);
    }
    if (is_from_draft && (is_kept || ++s->draft_tries > DRAFT_PATIENCE))
        drop_draft(s);
    return is_kept && gain == GAIN_MARK;
}

/* A variation may take a few times as long as the standard trials, and no longer. */
static uint32_t variation_limit(const Search *s)
{
    uint32_t limit = LEAST_STEPS_PER_INVOCATION;
    for (uint32_t i = 0; i < s->parents.count; i++)
        limit = MAX(limit, 4 * s->session->trials[s->parents.items[i]].reading.most_steps);
    return MIN(limit, step_limit(&s->session->rig));
}

static void try_variations(Search *s)
{
    const Session *session = s->session;
    uint32_t given_runs = session->rig.options->search_runs;
    uint64_t budget = (uint64_t)STEPS_PER_WORD * session->builds[ORIGINAL].code.count;
    uint64_t steps = 0;
    uint32_t last_gain = 0;
    s->limit = variation_limit(s);
    /* To keep any trial of a further setting costs several compilations, so it takes a new mark. */
    uint32_t last_room = s->room / 3;
    s->last_room = s->setting > 1 ? s->room : last_room;
    for (uint32_t run = 0; s->varier && s->parents.count && s->room && !s->has_failed; run++) {
        bool is_spent = given_runs
                            ? run >= given_runs
                            : steps > budget || run > LEAST_PATIENCE + 2 * (last_gain + s->missing);
        if (is_spent || (!s->missing && run >= LEAST_RUNS))
            break;
        steps += STEPS_TO_START_A_RUN + STEPS_PER_BYTE * session->rig.job.memory_size;
        if (try_variation(s, run, &steps)) {
            last_gain = run;
            s->last_room = last_room;
        }
    }
    drop_draft(s);
}

static bool has_unreached_block(const Search *s)
{
    const CoverageMap *map = s->session->metered->coverage;
    for (uint32_t i = 0; i < map->blocks.count; i++)
        if (!s->witnesses[map->blocks.items[i].mark])
            return true;
    return false;
}

/* Each setting needs its own compilations, so those after the standard two are tried only while
 * code is unreached. */
static void try_settings(Search *s, uint32_t room)
{
    Session *session = s->session;
    uint32_t count = trial_applies(&session->rig, TRIAL_SPECIALIZED_TAME) ? SETTING_COUNT : 1;
    for (; s->setting < count && (s->setting < 2 || has_unreached_block(s)); s->setting++) {
        if (s->setting)
            read_standard_trials(s);
        s->room = (room - (session->trial_count - TRIAL_COUNT)) / MIN(count - s->setting, 3);
        try_variations(s);
    }
}

void search_inputs(Session *session)
{
    const Rig *rig = &session->rig;
    if (rig->options->skips_search)
        return;
    const CoverageMap *map = metered_build(session)->coverage;
    session->is_measured = !map_has_choices(map) && map->mark_count < MAX_MARKS;
    if (!map_has_choices(map) || map->mark_count >= MAX_MARKS)
        return;
    Search s = {.session = session,
                .mark_count = map->mark_count,
                .witnesses = NEW_ARRAY(&session->context.arena, uint8_t, map->mark_count),
                .missing = map->mark_count};
    read_standard_trials(&s);
    if (needed_length(&s)) {
        session_lengthen_arrays(session, needed_length(&s));
        s.parents.count = 0;
        read_standard_trials(&s);
    }
    uint32_t room = (uint32_t)MIN(MAX_FOUND_TRIALS, MAX_FOUND_BYTES / rig->job.memory_size);
    s.varier = room ? varier_create(rig) : NULL;
    try_settings(&s, room);
}
