// Sparse numerics with Eigen: Poisson's equation on a grid, solved by iteration and by factoring.
#include "workload.h"

#include <Eigen/Sparse>
#include <cstdio>
#include <vector>

using Matrix = Eigen::SparseMatrix<double>;

static Matrix laplacian(int side) {
    std::vector<Eigen::Triplet<double>> entries;
    int points = side * side;
    for (int point = 0; point < points; point++) {
        entries.emplace_back(point, point, 4);
        for (int neighbour : {point % side ? point - 1 : -1, point - side}) {
            if (neighbour >= 0) {
                entries.emplace_back(point, neighbour, -1);
                entries.emplace_back(neighbour, point, -1);
            }
        }
    }
    Matrix matrix(points, points);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

int main(int argument_count, char **arguments) {
    double checksum = 0;
    for (long round = scaled(argument_count, arguments, 4); round > 0; round--) {
        Matrix matrix = laplacian(200);
        Eigen::VectorXd load = Eigen::VectorXd::Constant(matrix.rows(), static_cast<double>(round));
        checksum += Eigen::ConjugateGradient<Matrix>(matrix).solve(load).eval().mean();
        checksum += Eigen::SimplicialLDLT<Matrix>(matrix).solve(load).eval().mean();
    }
    std::printf("%.3f\n", checksum);
}
