/* Searches for inputs that reach more of the original.
 *
 * A compilation costs as much as hundreds of runs, so the original is compiled once under the
 * coverage probe and run on many inputs. Each is a variation of one that was kept, and is kept in
 * turn if it sets a mark that too few others have. Specialization constants are among the inputs
 * where settings.c allows it. The modules are then compared on those kept.
 *
 * An input on which the original does something undefined, races, reads uninitialized memory or
 * gives only NaNs proves nothing. But if it reaches something new it becomes the draft, which is
 * varied in search of an input that reaches as far with fewer such flaws, and at last with none.
 *
 * Budgets count steps and runs, never time, so the same seed finds the same inputs. */
#include "vk_runner/judge/search.h"

enum {
    /* To reach code is not yet to show its result, so each mark is wanted from several inputs. The
     * larger the module, the more can hide a value on its way to an output. */
    LEAST_WITNESSES = 3,
    WORDS_PER_WITNESS = 64,
    RIVAL_DOUBLINGS = 8, /* see choose_parent */
    /* The first variations are compared on whatever they reach: arithmetic has no marks. */
    LEAST_RUNS = 2 * SOURCE_COUNT,
    MOST_RUNS = 2000,       /* for one setting */
    LEAST_PATIENCE = 64,    /* runs without a new mark */
    PATIENCE_PER_MARK = 32, /* that no trial has set */
    DRAFTS_PER_MARK = 3,
    DRAFT_PATIENCE = 24, /* variations of a draft without progress */
    LONGEST_ARRAY = 1 << 18,
    /* Each input that is kept is a copy of the rig's memory. An uber-shader has hundreds of marks
     * and buffers of megabytes, and its search ends when there is no room for another copy. */
    MAX_FOUND_BYTES = 256 << 20,
    LARGEST_VARIED_MEMORY = 64 << 20, /* the few copies of more would not be worth their cost */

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
    uint8_t *drafts;    /* and how many drafts have aimed at it */
    uint32_t enough_witnesses;
    WordList parents; /* the trials to vary */
    bool has_failed;  /* the driver did, so more runs could each cost a timeout */

    /* The rest is for one setting of the specialization constants. */
    ConstantSetting setting;
    uint32_t least_runs;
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

/* A run that writes nothing shows only that the rewritten module does not either, so one of them
 * is enough for a mark. */
static uint32_t witnesses_wanted(const Search *s, const Reading *reading)
{
    return reading->trace == TRACE_VALUES ? s->enough_witnesses : 1;
}

static Gain gain_of(const Search *s, const Reading *reading)
{
    Gain gain = GAIN_NONE;
    uint32_t wanted = witnesses_wanted(s, reading);
    for (uint32_t mark = 0; mark < s->mark_count && gain != GAIN_MARK; mark++)
        if (s->witnesses[mark] < wanted && has_mark(reading->marks, mark))
            gain = s->witnesses[mark] ? GAIN_WITNESS : GAIN_MARK;
    return gain;
}

static void adopt(Search *s, uint32_t trial)
{
    const Reading *reading = &s->session->trials[trial].reading;
    VEC_PUSH(&s->session->context.arena, s->parents, trial);
    for (uint32_t mark = 0; reading_is_sound(reading) && mark < s->mark_count; mark++)
        if (s->witnesses[mark] < witnesses_wanted(s, reading) && has_mark(reading->marks, mark))
            s->witnesses[mark]++;
}

static uint32_t count_marks_below(const Search *s, uint32_t witnesses)
{
    uint32_t count = 0;
    for (uint32_t mark = 0; mark < s->mark_count; mark++)
        count += s->witnesses[mark] < witnesses;
    return count;
}

/* The result has no memory unless the run came to its end. */
static Result read_trial(Search *s, uint32_t trial, uint32_t limit)
{
    Result result = run_metered(s->session, trial, (ProbeRequest){limit, .spare_rounds = 2});
    s->has_failed = result.failure;
    if (!s->session->trials[trial].reading.is_cut_short)
        return result;
    session_release(s->session, result.memory);
    return (Result){0};
}

/* Finds out whether the trial races or reads uninitialized memory, given its result. */
static void shake(Search *s, uint32_t trial, const uint8_t *memory)
{
    Session *session = s->session;
    Reading *reading = &session->trials[trial].reading;
    if (!search_shakes(session) || !reading_is_sound(reading))
        return;
    Result result = session_run(session, session->shaken, trial);
    s->has_failed = result.failure;
    reading->is_unsteady =
        result.failure || find_difference(&session->rig, memory, result.memory, result.memory,
                                          LENIENT, &(Difference){0});
    session_release(session, result.memory);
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
        Result result = read_trial(s, trial, step_limit(&s->session->rig));
        if (result.memory) {
            shake(s, trial, result.memory);
            session_release(s->session, result.memory);
            return true;
        }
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
        if (session->rig.job.memory_size > LARGEST_VARIED_MEMORY / TRIAL_COUNT)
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
    return reading->deed_count + (reading->trace == TRACE_NANS) + reading->is_unsteady;
}

static void drop_draft(Search *s)
{
    session_release(s->session, s->draft.memory);
    s->draft.memory = NULL;
}

/* Some marks are set only by flawed inputs, and must not keep the draft for ever. */
static bool charge_for_draft(Search *s, const Reading *reading)
{
    bool is_worth_it = false;
    for (uint32_t mark = 0; mark < s->mark_count; mark++) {
        if (s->witnesses[mark] || s->drafts[mark] == DRAFTS_PER_MARK ||
            !has_mark(reading->marks, mark))
            continue;
        s->drafts[mark]++;
        is_worth_it = true;
    }
    return is_worth_it;
}

/* Takes the inputs as the draft, if they are a better one. */
static bool offer_draft(Search *s, const TrialInputs *inputs, bool is_from_draft)
{
    uint32_t flaws = flaws_of(&inputs->reading);
    if (s->draft.memory && (!is_from_draft || flaws > flaws_of(&s->draft.reading)))
        return false;
    if (!s->draft.memory && !charge_for_draft(s, &inputs->reading))
        return false;
    if (!s->draft.memory || flaws < flaws_of(&s->draft.reading))
        s->draft_tries = 0;
    drop_draft(s);
    s->draft = *inputs;
    return true;
}

/* An input that sets a rare mark is the likeliest to lead to new ones, and to more witnesses.
 * The mark is the rarest of 1 to 128 that are drawn, so common inputs get their turns too. */
static uint32_t choose_parent(Search *s)
{
    uint32_t rarest = random_below(s->varier, s->mark_count);
    uint32_t rivals = 1 << random_below(s->varier, RIVAL_DOUBLINGS);
    for (uint32_t i = 1; i < rivals; i++) {
        uint32_t mark = random_below(s->varier, s->mark_count);
        if (s->witnesses[mark] &&
            (!s->witnesses[rarest] || s->witnesses[mark] < s->witnesses[rarest]))
            rarest = mark;
    }
    uint32_t chosen = s->parents.items[random_below(s->varier, s->parents.count)];
    for (uint32_t i = 0, seen = 0; i < s->parents.count; i++) {
        const Reading *reading = &s->session->trials[s->parents.items[i]].reading;
        if (reading_is_sound(reading) && has_mark(reading->marks, rarest) &&
            random_below(s->varier, ++seen) == 0)
            chosen = s->parents.items[i];
    }
    return chosen;
}

/* The first runs each draw all values from one source. */
static TrialInputs make_variation(Search *s, uint32_t run, bool is_from_draft)
{
    Session *session = s->session;
    uint32_t parent = run < SOURCE_COUNT ? s->parents.items[0] : choose_parent(s);
    TrialInputs inputs = {.launch =
                              is_from_draft ? s->draft.launch : session->trials[parent].launch,
                          .kind = is_from_draft ? s->draft.kind : session->trials[parent].kind,
                          .setting = s->setting};
    inputs.memory =
        session_copy(session, is_from_draft ? s->draft.memory : session_inputs(session, parent));
    if (s->setting != SETTING_FREE)
        fill_free_constants(&session->rig, s->setting, inputs.memory);
    if (run < SOURCE_COUNT)
        vary_all(s->varier, (Source)run, inputs.memory);
    else
        vary_some(s->varier, inputs.memory);
    if (run >= SOURCE_COUNT)
        vary_lengths(s->varier, &inputs.launch);
    finish_inputs(&session->rig, inputs.kind, inputs.launch, inputs.memory);
    return inputs;
}

/* Under --require-defined, a flawed input is the very thing to report. */
static bool is_counterexample(const Session *session, const Reading *reading)
{
    return session->rig.options->requires_defined && (reading->deed || reading->is_unsteady);
}

/* Returns whether the variation set a new mark, and adds what it cost to `steps`. */
static bool try_variation(Search *s, uint32_t run, uint64_t *steps)
{
    Session *session = s->session;
    bool is_from_draft = s->draft.memory && run >= SOURCE_COUNT && run % 2;
    uint32_t trial = session->trial_count;
    TrialInputs *inputs = &session->trials[trial];
    *inputs = make_variation(s, run, is_from_draft);
    Result result = read_trial(s, trial, s->limit);
    *steps += inputs->reading.steps;
    Gain gain = result.memory ? gain_of(s, &inputs->reading) : GAIN_NONE;
    bool is_filler = result.memory && inputs->reading.trace == TRACE_VALUES && run < s->least_runs;
    bool is_wanted = gain == GAIN_MARK || ((gain || is_filler) && s->room > s->last_room);
    if (is_wanted)
        shake(s, trial, result.memory);
    session_release(session, result.memory);
    bool is_kept = (is_wanted && reading_is_sound(&inputs->reading)) ||
                   (result.memory && is_counterexample(session, &inputs->reading));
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
    uint32_t words = (uint32_t)session->builds[ORIGINAL].code.count;
    uint64_t budget = (uint64_t)STEPS_PER_WORD * words;
    uint64_t steps = 0;
    uint32_t last_gain = 0;
    s->limit = variation_limit(s);
    /* Common marks must not take all the room before rare ones turn up. */
    uint32_t share = MIN(words / WORDS_PER_WITNESS, s->room / 6);
    s->enough_witnesses = LEAST_WITNESSES + share;
    s->least_runs = LEAST_RUNS + 2 * share;
    s->last_room = s->room / 8;
    for (uint32_t run = 0;
         !varier_is_empty(s->varier) && s->parents.count && s->room && !s->has_failed; run++) {
        uint32_t missing = count_marks_below(s, s->enough_witnesses);
        uint32_t patience = LEAST_PATIENCE + 2 * (last_gain + missing) +
                            PATIENCE_PER_MARK * count_marks_below(s, 1);
        bool is_spent =
            given_runs ? run >= given_runs : steps > budget || run > MIN(patience, MOST_RUNS);
        if (is_spent || (!missing && run >= s->least_runs))
            break;
        steps += STEPS_TO_START_A_RUN + STEPS_PER_BYTE * session->rig.job.memory_size;
        if (try_variation(s, run, &steps))
            last_gain = run;
    }
    drop_draft(s);
}

static void try_settings(Search *s, uint32_t room)
{
    Session *session = s->session;
    uint32_t left = 0;
    for (ConstantSetting setting = 0; setting < SETTING_COUNT; setting++)
        left += setting_applies(&session->rig, setting);
    for (; s->setting < SETTING_COUNT; s->setting++) {
        if (!setting_applies(&session->rig, s->setting))
            continue;
        if (s->setting != SETTING_DEFAULT) {
            /* The same code computes other things under other constants. */
            for (uint32_t mark = 0; mark < s->mark_count; mark++)
                s->witnesses[mark] = MIN(s->witnesses[mark], 1);
            memset(s->drafts, 0, s->mark_count);
            read_standard_trials(s);
        }
        if (s->setting == SETTING_FREE)
            varier_add_constants(s->varier);
        s->room = (room - (session->trial_count - TRIAL_COUNT)) / left--;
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
                .enough_witnesses = LEAST_WITNESSES,
                .drafts = NEW_ARRAY(&session->context.arena, uint8_t, map->mark_count),
                .witnesses = NEW_ARRAY(&session->context.arena, uint8_t, map->mark_count)};
    read_standard_trials(&s);
    if (needed_length(&s)) {
        session_lengthen_arrays(session, needed_length(&s));
        s.parents.count = 0;
        read_standard_trials(&s);
    }
    size_t size = rig->job.memory_size;
    uint32_t room =
        size > LARGEST_VARIED_MEMORY ? 0 : (uint32_t)MIN(MAX_FOUND_TRIALS, MAX_FOUND_BYTES / size);
    s.varier = varier_create(rig, room != 0);
    try_settings(&s, room);
}
