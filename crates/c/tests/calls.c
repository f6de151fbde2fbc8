/* Every call, from C, with good and bad arguments. scripts/test-c.sh builds and runs it. */

#undef NDEBUG
#include <assert.h>
#include <lanedoku.h>
#include <stdio.h>
#include <string.h>

#define PUZZLE "...9..2.8..9.835......14...3....5.7..54.3..........6....6.......28.9......542.91."
#define SOLUTION "513976248479283561862514793391865472654732189287149635946351827128697354735428916"
#define NINE "........."
#define BLANKS_72 NINE NINE NINE NINE NINE NINE NINE NINE
#define EMPTY NINE BLANKS_72

/* Proper, empty, unsolvable, with a conflict, and malformed; a line each. */
enum { N = 5, LINE = 82 };
static const char MIXED[] = PUZZLE "\n" EMPTY "\n"
    "12345678.........9" NINE NINE NINE NINE NINE NINE NINE "\n"
    "77......." BLANKS_72 "\n" "?........" BLANKS_72 "\n";

static void refused(LanedokuError error, LanedokuError code, const char *cause) {
    if (error != code || !strstr(lanedoku_last_error(), cause)) {
        fprintf(stderr, "expected %d (%s), got %d (%s)\n", (int)code, cause, (int)error, lanedoku_last_error());
        assert(false);
    }
}

static bool spell(const LanedokuStatus *statuses, const char *expected) {
    char words[100] = "";
    for (int i = 0; i < N; i++) strcat(strcat(words, lanedoku_status_word(statuses[i])), " ");
    return strcmp(words, expected) == 0;
}

static void solves_one(void) {
    char solution[82] = {0}, zeros[] = PUZZLE;
    size_t guesses = 99;
    assert(lanedoku_solve_one(PUZZLE, 2, 0, solution, NULL) == 1 && strcmp(solution, SOLUTION) == 0);
    assert(lanedoku_solve_one(SOLUTION, 1, 7, NULL, &guesses) == 1 && guesses == 0);
    assert(lanedoku_solve_one(EMPTY, 1000, 0, NULL, &guesses) == 1000 && guesses > 0);
    assert(lanedoku_solve_one(EMPTY, 0, 0, NULL, NULL) == 0);
    for (char *dot; (dot = strchr(zeros, '.'));) *dot = dot == zeros ? '_' : '0';
    assert(lanedoku_solve_one(zeros, SIZE_MAX, 0, zeros, NULL) == 1 && strcmp(zeros, SOLUTION) == 0);

    for (int i = 2; i < N; i++) assert(lanedoku_solve_one(MIXED + i * LINE, 2, 0, solution, NULL) == 0);
    assert(lanedoku_solve_one("123", 1, 0, solution, NULL) == 0);
    assert(lanedoku_solve_one(NULL, 1, 0, solution, &guesses) == 0 && guesses == 0);
    assert(strcmp(solution, SOLUTION) == 0 && strstr(lanedoku_last_error(), "not 81 cells"));
}

static void solves_pencilmarks(void) {
    char marks[730] = {0}, solution[82] = {0};
    for (int i = 0; i < 729; i++) {
        char digit = (char)('1' + i % 9), clue = PUZZLE[i / 9];
        marks[i] = clue == '.' || clue == digit ? digit : '.';
    }
    assert(lanedoku_solve_one(marks, 2, 0, solution, NULL) == 1 && strcmp(solution, SOLUTION) == 0);
    marks[720 + SOLUTION[80] - '1'] = '.';
    assert(lanedoku_solve_one(marks, 2, 0, NULL, NULL) == 0);
    for (int i = 0; i < 729; i++) marks[i] = (char)('1' + i % 9);
    assert(lanedoku_solve_one(marks, 5, 0, NULL, NULL) == 5);
}

static void each_puzzle_keeps_its_row(void) {
    char lines[sizeof MIXED];
    LanedokuStatus statuses[N];
    LanedokuRating ratings[N];
    uint64_t counts[N];

    memcpy(lines, MIXED, sizeof MIXED);
    assert(!lanedoku_solve(lines, N, LINE, true, 2, lines, statuses));
    assert(strcmp(lines, SOLUTION "\n" EMPTY "\n" EMPTY "\n" EMPTY "\n" EMPTY "\n") == 0);
    assert(spell(statuses, "unique multiple unsolvable conflict malformed "));
    assert(!lanedoku_solve(MIXED, N, LINE, false, 0, lines, statuses));
    assert(spell(statuses, "solved solved unsolvable conflict malformed "));

    assert(!lanedoku_count(MIXED, N, LINE, 50, 1, counts, statuses));
    assert(memcmp(counts, (uint64_t[N]){1, 50, 0, 0, 0}, sizeof counts) == 0);
    assert(spell(statuses, "ok ok ok ok malformed "));
    assert(!lanedoku_count(PUZZLE, 1, 81, 0, 1, counts, statuses) && counts[0] == 1);

    assert(!lanedoku_rate(MIXED, N, LINE, 1, ratings, statuses));
    assert(ratings[0].grade == LANEDOKU_GRADE_HARD && ratings[0].tenths == 30 && ratings[0].depth == 1);
    assert(ratings[1].tenths == 0 && spell(statuses, "ok multiple unsolvable conflict malformed "));
}

static void generates_by_recipe_and_index(void) {
    LanedokuRecipe recipe = {.seed = 7, .min_clues = 30, .max_clues = 30, .symmetry = LANEDOKU_SYMMETRY_ROTATE180};
    char puzzles[4][81], solutions[4][81], last[81], solved[81];
    assert(!lanedoku_generate(&recipe, 0, 4, 81, 0, *puzzles, *solutions));
    assert(!lanedoku_generate(&recipe, 3, 1, 81, 1, last, NULL) && memcmp(last, puzzles[3], 81) == 0);
    assert(lanedoku_solve_one(last, 2, 0, solved, NULL) == 1 && memcmp(solved, solutions[3], 81) == 0);
    int clues = 0;
    for (int cell = 0; cell < 81; cell++) {
        assert((last[cell] == '.') == (last[80 - cell] == '.'));
        clues += last[cell] != '.';
    }
    assert(clues == 30);
}

static void bad_arguments_give_codes(void) {
    const LanedokuError ARGUMENT = LANEDOKU_ERROR_ARGUMENT;
    char out[81];
    LanedokuStatus status;
    uint64_t count;
    assert(!lanedoku_solve(NULL, 0, 81, false, 0, NULL, NULL));
    refused(lanedoku_solve(NULL, 1, 81, false, 0, out, &status), ARGUMENT, "puzzles is NULL");
    refused(lanedoku_solve(PUZZLE, 1, 81, false, 0, NULL, &status), ARGUMENT, "solutions is NULL");
    refused(lanedoku_solve(PUZZLE, 1, 80, false, 0, out, &status), ARGUMENT, "stride is 80");
    refused(lanedoku_solve(PUZZLE, SIZE_MAX, 81, false, 0, out, &status), ARGUMENT, "more than any array");
    refused(lanedoku_count(PUZZLE, 1, 81, 2, UINT32_MAX, &count, &status), ARGUMENT, "threads");
    refused(lanedoku_count(PUZZLE, 1, 81, 2, 0, &count, NULL), ARGUMENT, "statuses is NULL");
    refused(lanedoku_rate(PUZZLE, 1, 81, 0, NULL, &status), ARGUMENT, "ratings is NULL");

#define GENERATE(...) lanedoku_generate(&(LanedokuRecipe){__VA_ARGS__}, 0, 1, 81, 1, out, NULL)
    refused(lanedoku_generate(NULL, 0, 1, 81, 0, out, NULL), ARGUMENT, "recipe is NULL");
    refused(lanedoku_generate(&(LanedokuRecipe){0}, UINT64_MAX, 1, 81, 0, out, NULL), ARGUMENT, "start + n");
    refused(GENERATE(.symmetry = 99), ARGUMENT, "symmetry is 99");
    refused(GENERATE(.grades = 32), ARGUMENT, "grades is 32");
    refused(GENERATE(.min_clues = 5, .max_clues = 16), LANEDOKU_ERROR_IMPOSSIBLE, "under 17 clues");
    refused(GENERATE(.min_clues = 17, .max_clues = 17, .max_attempts = 2), LANEDOKU_ERROR_GAVE_UP, "attempts");
    assert(!lanedoku_status_word(7) && !lanedoku_grade_word(5));
}

int main(void) {
    assert(*lanedoku_last_error() == 0 && strchr(lanedoku_version(), '.'));
    solves_one();
    solves_pencilmarks();
    each_puzzle_keeps_its_row();
    generates_by_recipe_and_index();
    bad_arguments_give_codes();
    return 0;
}
