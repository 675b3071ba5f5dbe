/* The stb codecs: encodes a picture as PNG and as JPEG, and decodes both. */
#include "workload.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 1024, CHANNELS = 3 };

struct encoded {
    unsigned char *bytes;
    size_t size;
    size_t capacity;
};

static void append(void *context, void *data, int size) {
    struct encoded *file = context;
    if (file->size + (size_t)size > file->capacity) {
        file->capacity = 2 * (file->size + (size_t)size);
        unsigned char *grown = realloc(file->bytes, file->capacity);
        if (!grown)
            abort();
        file->bytes = grown;
    }
    memcpy(file->bytes + file->size, data, (size_t)size);
    file->size += (size_t)size;
}

static unsigned long decode(struct encoded file) {
    int width, height, channels;
    unsigned char *pixels =
        stbi_load_from_memory(file.bytes, (int)file.size, &width, &height, &channels, CHANNELS);
    if (!pixels)
        abort();
    unsigned long checksum = file.size;
    for (int index = 0; index < width * height * CHANNELS; index++)
        checksum += pixels[index];
    stbi_image_free(pixels);
    free(file.bytes);
    return checksum;
}

int main(int argument_count, char **arguments) {
    int height = (int)scaled(argument_count, arguments, 1024);
    unsigned char *picture = malloc((size_t)height * WIDTH * CHANNELS);
    uint64_t state = 1;
    unsigned long checksum = 0;
    for (int round = 0; round < 5; round++) {
        unsigned char *pixel = picture;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < WIDTH * CHANNELS; x++)
                *pixel++ = (unsigned char)(x * (x % CHANNELS + 1) / 24 + (y / 32 ^ x / 96) * round +
                                           (int)(next_random(&state) % 4));
        struct encoded png = {0}, jpeg = {0};
        stbi_write_png_to_func(append, &png, WIDTH, height, CHANNELS, picture, WIDTH * CHANNELS);
        stbi_write_jpg_to_func(append, &jpeg, WIDTH, height, CHANNELS, picture, 90);
        checksum += decode(png) + decode(jpeg);
    }
    free(picture);
    printf("%lu\n", checksum);
}
