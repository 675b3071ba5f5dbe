// The program of cxx-types.sh.
#include "test.h"

#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

void elsewhere(void *block);

#ifdef OTHER
void elsewhere(void *block) {
    touch(block, 9);
}
#else
template <typename Value> static void read(Value &place, int count) {
    for (int done = 0; done < count; done++)
        (void)+*static_cast<volatile Value *>(&place);
}

struct Shape {
    Shape() {} // NOLINT: leaves its field alone
    virtual ~Shape() = default;
    int id;
};

struct Circle : Shape {
    double radius;
    std::string label;
};

struct Cell {
    ~Cell() {
        OPAQUE(this);
    }
    char alive;
    int age;
};

struct Point {
    Point() {} // NOLINT: leaves its fields alone
    int x, y;
};

struct Counts {
    Counts() {} // NOLINT: leaves its fields alone
    long hits, spare;
};

int main() {
    Shape *shape = new Circle;
    read(shape->id, 2);
    touch(&static_cast<Circle *>(shape)->radius, 3);

    Cell *cells = new Cell[5];
    for (int index = 0; index < 5; index++) {
        read(cells[index].alive, 2);
        touch(&cells[index].age, 1);
    }
    delete[] cells;

    std::vector<Point> points(4);
    for (Point &point : points)
        read(point.x, 1);
    touch(&points[3].y, 1);
#ifdef MIXED
    elsewhere(points.data());
#endif

    std::map<int, Counts> map;
    read(map[1].hits, 2);
    read(map[2].hits, 4);
    std::list<Counts> list(1);
    read(list.front().hits, 2);
    read(std::make_shared<Counts>()->hits, 3);
}
#endif
