/* generate-program SEED: prints a random C++ program that is deterministic whatever the addresses
 * of its blocks. prelude.h holds the parts that do not vary. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PICK(choices) (choices)[below(sizeof(choices) / sizeof *(choices))]

enum { FUNCTIONS = 24, MAX_DEPTH = 3 };

static uint64_t state;

struct scope {
    unsigned depth;
    unsigned loops;
    bool has_barriers; /* loops without them are the ones that the pass changes most */
};

static unsigned below(size_t limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((state >> 33) % limit);
}

/* In these patterns, P is a pointer to a block, R one that is never freed, X an index into it, C a
 * condition, N a number of iterations, K a small constant, U a constant that is different each
 * time, I the innermost loop's counter, J a new loop's, S a few statements, and L the same as the
 * body of that new loop. Each follows a $. */
static const char *const pointers[] = {"a", "a", "b", "c", "p", "q", "own"};
static const char *const indexes[] = {"$K",        "$K",       "$I",          "$I + $K",
                                      "63 - $I",   "sum & 63", "$P[$K] & 63", "narrow",
                                      "wide + $K", "2 * $I",   "order[$I]"};
static const char *const conditions[] = {
    "sum & 1", "$P[$X] & 2", "$I == $K", "sum % 7 == 0", "narrow > $K", "zero", "$P[$X] > $P[$X]"};
static const char *const bounds[] = {"narrow", "wide", "zero", "$K", "32", "$I", "$P[$K] & 15"};

static const char *const plain_statements[] = {
    "sum += $P[$X];",
    "sum = sum * 31 + $P[$X] + $P[$X];",
    "$P[$X] = sum + $K;",
    "$P[$X] += $P[$X];",
    "sum += ((unsigned char *)$P)[$X] + ((unsigned char *)$P)[wide * 3];",
    "p = $C ? $R : $R;",
    "{ word *t = p; p = q; q = t; }",
    "sum += local[$X]++ + global[$X]++;",
    "sum += ($C ? local : $P)[$X];",
    /* End pointers, and pointers before the start. */
    "sum += a_end[-17 - (long)($X)];",
    "for (word *t = a_end - 16, *first = t - ($N); t != first;) sum += *--t;",
    "for (word $J = 1, n = $N; $J <= n; $J++) sum += b_from_1[$J];",
    /* Pointers that are never followed. */
    "for (word $J = 0; $J < zero; $J++) sum += wild[$J] + null[3];",
    "if (zero) sum += wild[$X];",
    /* Relative pointers. */
    "sum += a[$K] + *(word *)((char *)a + a[BYTES_TO_NEXT]);",
    "sum += b[$K] + b[(long)b[WORDS_TO_NEXT] + $K];",
    "((word *)((char *)a + a_to_c))[$X] += a[$X];",
    "sum += a[$K] + a[a_to_c / 8];",
    "sum += a[$K] + *(word *)((uintptr_t)a + (uintptr_t)a_to_c);",
    "sum += a[$K] + *(word *)((char *)a + ((char *)$R - (char *)a));",
    "sum += global[1] + *(word *)((char *)global + global_to_b);",
    "for (word $J = 0, n = $N; $J < n; $J++) sum += *(word *)((char *)a + from_a[$J % 3]);",
    "for (word $J = 0, n = $N; $J < n; $J++) sum += *(word *)((char *)a + near_a[$J % 3]);",
    "for (word $J = 0, n = ($N) % 3; $J < n; $J++) sum += *(word *)((char *)a + $J * a_to_c);",
    "{ word *t = a; for (word n = $N; n > 0; n--) t = (word *)((char *)t + t[BYTES_TO_NEXT]); "
    "sum += *t; }",
    /* Copies. */
    "*(Words<2> *)($P + $K) = *(Words<2> *)($P + 32);",
    "*(Words<5> *)($P + 40) = *(Words<5> *)($P + $K);",
    "*(Words<20> *)$P = *(Words<20> *)($P + 32);",
    "{ Words<3> t = *(Words<3> *)($P + $K); t.at[1]++; *(Words<3> *)($P + $K) = t; }",
    "memmove($P + 1, $P, $K * 5);",
    "memmove($P + 1, $P, 8 * ($N));",
    "memset($P + $K, (int)sum, $K * 13);",
    "for (word $J = 0, n = $N; $J < n; $J++) $P[$J] = 0;",
    "for (word $J = 0; $J < 64; $J++) if (b[$J] & 1) c[$J] += a[$J];",
};

static const char *const loop_statements[] = {"if ($C) break;", "if ($C) continue;",
                                              "if ($C) goto done;", "if ($C) return sum;"};

static const char *const compound_statements[] = {
    "if ($C) { $S }",
    "if ($C) { $S } else { $S }",
    "for (word $J = 0, n = $N; $J < n; $J++) { $L }",
    "for (word $J = 0, n = $N; $J < n; $J++) { $L }",
    "for (int $J = (int)($N) - 1; $J >= 0; $J -= 2) { $L }",
    "for (word $J = 0; $J < 32 && ($P[$J] & 7); $J++) { $L }",
    "switch (sum % 5) { case 0: { $S } case 1: { $S } break; case 3: { $S } }",
    "try { $S } catch (int) { sum += $P[$X]; }",
};

static const char *const barrier_statements[] = {
    "sum += peek($P);",
    "if (__builtin_expect($C, 0)) sum += peek($P);",
    "throw_sometimes(sum);",
    "jump_sometimes(sum);",
    "{ free(own); own = make<$U>(); }",
    "if ($C) { sum += own[$X]; free(own); own = make<$U>(); }",
    "{ word *t = make<$U>(); t[$X] = sum; sum += t[$X]; free(t); }",
    "sum += __atomic_fetch_add($P + ($X), 1, __ATOMIC_SEQ_CST);",
    "__sync_bool_compare_and_swap($P + ($X), sum, 3);",
    "sum += *(volatile word *)($P + ($X));",
};

static void expand(const char *pattern, struct scope scope);

static void statements(struct scope scope, unsigned count) {
    for (; count > 0; count--) {
        unsigned roll = below(100);
        if (roll < 30 && scope.depth < MAX_DEPTH)
            expand(PICK(compound_statements), scope);
        else if (roll < 38 && scope.loops > 0)
            expand(PICK(loop_statements), scope);
        else if (roll < 55 && scope.has_barriers)
            expand(PICK(barrier_statements), scope);
        else if (roll < 75)
            expand(plain_statements[below(4)], scope);
        else
            expand(PICK(plain_statements), scope);
        putchar('\n');
    }
}

static void expand_letter(char letter, struct scope scope) {
    static const char *const lasting_pointers[] = {"a", "b", "c"};
    static unsigned unique;
    switch (letter) {
    case 'P':
        fputs(PICK(pointers), stdout);
        break;
    case 'R':
        fputs(PICK(lasting_pointers), stdout);
        break;
    case 'X':
        expand(PICK(indexes), scope);
        break;
    case 'C':
        expand(PICK(conditions), scope);
        break;
    case 'N':
        expand(PICK(bounds), scope);
        break;
    case 'K':
        printf("%u", below(16));
        break;
    case 'U':
        printf("%u", unique++);
        break;
    case 'I':
    case 'J':
        printf("i%u", scope.loops + (letter == 'J'));
        break;
    default:
        statements((struct scope){scope.depth + 1, scope.loops + (letter == 'L'),
                                  scope.has_barriers && below(3) > 0},
                   1 + below(4));
    }
}

static void expand(const char *pattern, struct scope scope) {
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            expand_letter(*++pattern, scope);
        else
            putchar(*pattern);
    }
}

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    state = strtoull(arguments[1], NULL, 10) * 0x9e3779b97f4a7c15;
    struct scope top = {.has_barriers = true};
    puts("#include \"prelude.h\"");
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        printf("BEGIN_FUNCTION(f%u, ", function);
        expand("$U)\n", top);
        statements(top, 2 + below(5));
        puts("END_FUNCTION");
    }
    puts("int main() {");
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        printf("exercise(f%u, ", function);
        expand("make<$U>(), make<$U>(), make<$U>());\n", top);
    }
    puts("}");
}
