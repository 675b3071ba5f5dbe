/* A dense matrix product. */
#include "workload.h"

#include <stdio.h>

enum { SIZE = 600 };

static double *random_matrix(uint64_t *state) {
    double *matrix = malloc(sizeof(double[SIZE][SIZE]));
    for (int index = 0; index < SIZE * SIZE; index++)
        matrix[index] = next_random(state) % 16;
    return matrix;
}

__attribute__((noinline)) void multiply(double *product, const double *left, const double *right,
                                        long rows, long size) {
    for (long row = 0; row < rows; row++)
        for (long inner = 0; inner < size; inner++)
            for (long column = 0; column < size; column++)
                product[row * size + column] +=
                    left[row * size + inner] * right[inner * size + column];
}

int main(int argument_count, char **arguments) {
    long rows = scaled(argument_count, arguments, 16L * SIZE);
    uint64_t state = 1;
    double *left = random_matrix(&state);
    double *right = random_matrix(&state);
    double *product = calloc(1, sizeof(double[SIZE][SIZE]));
    for (; rows > 0; rows -= SIZE)
        multiply(product, left, right, rows < SIZE ? rows : SIZE, SIZE);
    double checksum = 0;
    for (int index = 0; index < SIZE * SIZE; index++)
        checksum += product[index];
    printf("%.0f\n", checksum);
    free(left);
    free(right);
    free(product);
}
