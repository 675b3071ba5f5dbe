// new, new[], base classes and the containers' nodes; and objects with and without the flag
// together.
// RUN: counts() { memprof fields --json memprof.profraw.* >report.json && json_is "$1" "[.types[] | select(.name | test(\"^$2\")) | .fields[] | select(.name | test(\"^($3)$\")) | [.name, .offset, .reads${4-}]]"; }
// RUN: exact() { counts '[["id",8,2,0],["radius",16,0,3]]' Circle 'id|radius' ', .writes' && counts '[["alive",0,10,0],["age",4,0,5]]' Cell '.*' ', .writes' && counts '[["x",0,4,0],["y",4,0,1]]' Point '.*' ', .writes' && counts '[["second.hits",40,6],["second.spare",48,0]]' _Rb_tree_node 'second.*' && counts '[["hits",16,2]]' _List_node hits && counts '[["hits",16,3]]' _Sp_counted_ptr_inplace hits; }
// RUN: for level in -O0 -O2; do build -fmemprof-fields $level && run_quietly ./app && exact && counts_of ./app >with && build -g -fstandalone-debug $level && counts_of ./app | diff - with || exit; done
// RUN: build -O2 -DOTHER -c -o other.o && build -O2 -fmemprof-fields -DMIXED other.o && run_quietly ./app && exact
// RUN: json_is 9 '.types[] | select(.name == "Point") | .not_covered_accesses' && says report.json 'Not covered: 9 of the 14'
// RUN: build -O2 -fmemprof-fields -fPIC -shared -o part.so && echo 'void *dlopen(), *dlsym(); int main() { return ((int (*)())dlsym(dlopen("./part.so", 2), "main"))(); }' | clang -w -std=c11 -xc - -o host
// RUN: run_quietly ./host && run_quietly LD_PRELOAD="$preload" ./host && exact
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
