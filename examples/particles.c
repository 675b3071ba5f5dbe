/* particles [COUNT]: a simulation whose inner loop uses five of a particle's fields, which lie in
 * three cache lines. -DADVISED builds it with the split that `memprof fields` suggests. */
#include <stdio.h>
#include <stdlib.h>

enum { MOVES = 100000000 };

#ifndef ADVISED
struct particle {
    float x;
    char name[60];
    float speed_x;
    char is_alive;
    double mass;
    double charge;
    long born;
    char origin[40];
    float y;
    float speed_y;
    long collisions;
};
#define DETAILS(particle) (particle)
#else
struct details {
    char name[60];
    double mass;
    double charge;
    long born;
    char origin[40];
    long collisions;
};

struct particle {
    float x, speed_x, y, speed_y;
    char is_alive;
    struct details *details;
};
#define DETAILS(particle) ((particle)->details)
#endif

static void launch(struct particle *particle, long number) {
#ifdef ADVISED
    if (!(particle->details = calloc(1, sizeof *particle->details)))
        abort();
#endif
    snprintf(DETAILS(particle)->name, sizeof DETAILS(particle)->name, "p%ld", number);
    DETAILS(particle)->mass = 1 + (double)(number % 3);
    DETAILS(particle)->born = number;
    particle->speed_x = (float)(number % 7);
    particle->speed_y = (float)(number % 5);
    particle->is_alive = number % 100 != 0;
}

int main(int argument_count, char **arguments) {
    long count = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 500000;
    struct particle *particles = count > 0 ? calloc((size_t)count, sizeof *particles) : NULL;
    if (!particles)
        return EXIT_FAILURE;
    for (long number = 0; number < count; number++)
        launch(&particles[number], number);
    for (long step = 0; step < MOVES / count; step++) {
        for (struct particle *particle = particles; particle < particles + count; particle++) {
            if (particle->is_alive) {
                particle->x += particle->speed_x;
                particle->y += particle->speed_y;
            }
        }
    }
    double moment = 0;
    for (long number = 0; number < count; number++)
        moment += DETAILS(&particles[number])->mass * (particles[number].x + particles[number].y);
    printf("%.0f\n", moment);
    free(particles);
}
