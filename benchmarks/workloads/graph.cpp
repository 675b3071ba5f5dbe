// A graph whose nodes have descriptive attributes in STL containers, and a search that needs only
// their edges. Written to show what heap layout can gain. The argument sizes the graph.
#include "workload.h"

#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Node {
    std::vector<Node *> edges;
    std::unique_ptr<std::map<int, std::string>> attributes;
    uint64_t visits = 0;
};

static void describe(Node &node, long number) {
    node.attributes = std::make_unique<std::map<int, std::string>>();
    for (int key = 0; key < 6; key++)
        (*node.attributes)[key] =
            std::string(key % 2 ? 40 : 28, static_cast<char>('a' + number % 26));
}

int main(int argument_count, char **arguments) {
    long count = scaled(argument_count, arguments, 10000);
    std::vector<std::unique_ptr<Node>> nodes;
    for (long number = 0; number < count; number++) {
        nodes.push_back(std::make_unique<Node>());
        nodes.back()->edges.resize(4);
        describe(*nodes.back(), number);
    }
    uint64_t state = 1;
    for (auto &node : nodes)
        for (Node *&edge : node->edges)
            edge = nodes[next_random(&state) % nodes.size()].get();

    Node *at = nodes[0].get();
    uint64_t checksum = 0;
    for (long step = 0; step < 15000000; step++) {
        checksum += at->visits++;
        at = at->edges[next_random(&state) % 4];
    }
    printf("%lu\n", checksum);
}
