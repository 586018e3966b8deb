#pragma once

// Small dense problems on the host, through LAPACK.

#include <vector>

namespace quintet {

/// Replaces a symmetric matrix by its inverse. Throws SolveError unless it is positive definite.
void invert_positive_definite(std::vector<double>& matrix, int size);

/// The x that minimises |A x - b|, where `rows` are those of A; the shortest, if several do.
std::vector<double> least_squares(const std::vector<std::vector<double>>& rows,
                                  std::vector<double> b);

struct EigenPair {
  double value;
  std::vector<double> vector;
};

/// Of a real matrix given by columns, in falling order of the value's real part. A complex pair
/// gives that real part twice, with the real and then the imaginary part of its vector.
std::vector<EigenPair> eigenpairs(std::vector<double> matrix, int size);

}  // namespace quintet
