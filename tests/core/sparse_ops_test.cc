#include "tensor_support.h"
#include "tensorwire/sparse/ops.h"

namespace tensorwire::testing {
namespace {

const SparseTensor kUnordered = Sparse({0, 1, 1, 2, 1, 0}, Int32s({1, 2, 3}), {3, 3});

TEST(SparseOps, ValidationNamesTheFirstWrongEntry) {
  EXPECT_TRUE(
      MessageOf(ValidateSparse(kUnordered)).starts_with("indices[2] = [1,0] is out of order."));
  EXPECT_EQ(MessageOf(ValidateSparse(Sparse({1, 1}, Int32s({1, 2}), {2}))),
            "indices[1] = [1] is repeated");
  EXPECT_EQ(MessageOf(ValidateSparse(Sparse({-1}, Int32s({1}), {2}))),
            "indices[0] = [-1] is out of bounds: need 0 <= index < [2]");
}

TEST(SparseOps, EveryFaultIsFoundEvenARepeatFarFromItsTwin) {
  using enum EntryFault;
  EXPECT_EQ(Must(FindFaults(Sparse({2, 1, 2, 9, 9}, Int32s({1, 2, 3, 4, 5}), {3}))),
            (std::vector{kNone, kOutOfOrder, kRepeated, kOutOfBounds, kOutOfBounds}));
}

TEST(SparseOps, ReorderingIsStable) {
  EXPECT_EQ(Show(Must(ReorderSparse(Sparse({2, 1, 2, 1}, Texts({"a", "b", "c", "d"}), {3})))),
            Show(Sparse({1, 1, 2, 2}, Texts({"b", "d", "a", "c"}), {3})));
}

TEST(SparseOps, ASliceIsCutOffAtTheEdges) {
  EXPECT_EQ(Show(Must(SliceSparse(kUnordered, Int64s{1, 1}, Int64s{1, 9}))),
            Show(Sparse({0, 1}, Int32s({2}), {1, 2})));
  EXPECT_FALSE(SliceSparse(kUnordered, Int64s{-1, 0}, Int64s{1, 1}).ok());
}

TEST(SparseOps, DenseGoesBothWays) {
  const Tensor fill({}, Int32s({-1}));
  EXPECT_EQ(Show(Must(SparseToDense(kUnordered, &fill))), "int32[3,3][-1,1,-1,3,-1,2,-1,-1,-1]");
  EXPECT_EQ(Show(Must(DenseToSparse(Must(SparseToDense(kUnordered))))),
            Show(Must(ReorderSparse(kUnordered))));
  EXPECT_EQ(Show(Must(DenseToSparse({{3}, Floats({-0.0, 2, 0})}))),
            Show(Sparse({1}, Floats({2}), {3})));
  EXPECT_EQ(MessageOf(SparseToDense(Sparse({1, 0, 1}, Int32s({1, 2, 3}), {2}))),
            "indices[2] = [1] is repeated");
  EXPECT_EQ(SparseToDense(Sparse({}, Int32s({}), {1 << 20, 1 << 20})).error().code, Code::kLimit);
}

TEST(SparseOps, CsrGoesBothWays) {
  const SparseTensor ordered = Must(ReorderSparse(kUnordered));
  CsrMatrix matrix = Must(SparseToCsr(ordered));
  EXPECT_EQ(Show(matrix.row_pointers) + Show(matrix.column_indices),
            "int64[4][0,1,3,3]int64[3][1,0,2]");
  EXPECT_EQ(Show(Must(CsrToSparse(matrix))), Show(ordered));
  matrix.row_pointers = Tensor::Vector(Int64Array(Int64s{0, 4, 3, 3}));
  EXPECT_EQ(MessageOf(CsrToSparse(matrix)),
            "The row pointers should be one more than the 3 rows, and rise from 0 to 3");
}

}  // namespace
}  // namespace tensorwire::testing
