#include "tensor_support.h"
#include "tensorwire/sparse/slices.h"

namespace tensorwire::testing {
namespace {

// Two entries, at [0, 0, ...] and [1, 1, ...], in a tensor whose inner dimensions are all 2.
struct Diagonal {
  size_t rank;
  int64_t rows;
  Array values;

  SparseSlices Dataset() const {
    Int64s indices(rank, 0);
    indices.resize(2 * rank, 1);
    Int64s shape(rank, 2);
    shape[0] = rows;
    return Must(
        SparseSlices::Create(Sparse(indices, values, shape), "sparse_tensor_slice_dataset"));
  }

  std::string Slice(int64_t row) const {
    ValuesBuilder part;
    if (row < 2) part.AddFrom(values, row, 1);
    return Show(Sparse(Int64s(row < 2 ? rank - 1 : 0, row), part.Finish(values.dtype),
                       Int64s(rank - 1, 2)));
  }
};

class Slices : public ::testing::TestWithParam<Diagonal> {};

INSTANTIATE_TEST_SUITE_P(
    Ranks, Slices,
    ::testing::Values(Diagonal{2, 2, Int32s({888, 999})},
                      Diagonal{3, 2, Numbers<double>(DType::kFloat64, {888, 999})},
                      Diagonal{4, 3, Texts({"a", "b"})}, Diagonal{5, 3, Int32s({888, 999})}),
    [](const auto& info) { return StrCat("Rank", info.param.rank); });

TEST_P(Slices, ComeOneForEachRow) {
  const SparseSlices slices = GetParam().Dataset();
  SparseSlices::Iterator iterator = slices.MakeIterator();
  for (int64_t row = 0; row < GetParam().rows; ++row)
    EXPECT_EQ(Show(iterator.Next().value()), GetParam().Slice(row));
  EXPECT_FALSE(iterator.Next());
}

TEST_P(Slices, DescribeThemselves) {
  const SparseSlices slices = GetParam().Dataset();
  const auto inner = static_cast<int64_t>(GetParam().rank - 1);
  EXPECT_EQ(slices.cardinality(), GetParam().rows);
  EXPECT_EQ(slices.output_dtypes(),
            (std::array{DType::kInt64, GetParam().values.dtype, DType::kInt64}));
  EXPECT_EQ(slices.output_shapes(), (std::array{Shape{-1, inner}, Shape{-1}, Shape{inner}}));
  EXPECT_EQ(SparseSlices::kTypeString, "SparseTensorSliceDataset");
  EXPECT_EQ(slices.node_name(), "sparse_tensor_slice_dataset");
  EXPECT_EQ(slices.MakeIterator("Iterator").prefix(), "Iterator::SparseTensorSlice");
}

TEST_P(Slices, ResumeFromACheckpointAtEveryPoint) {
  Buffer checkpoint = [&] {
    const SparseSlices first = GetParam().Dataset();
    return first.MakeIterator().Save();
  }();
  for (int64_t row = 0; row <= GetParam().rows; ++row) {
    const SparseSlices slices = GetParam().Dataset();
    SparseSlices::Iterator iterator = slices.MakeIterator();
    ASSERT_OK(iterator.Restore(checkpoint.bytes()));
    const std::optional<SparseTensor> slice = iterator.Next();
    EXPECT_EQ(slice ? Show(*slice) : "end", row < GetParam().rows ? GetParam().Slice(row) : "end");
    checkpoint = iterator.Save();
  }
}

TEST(Checkpoint, IsRefusedForAnotherTensorOrWithAnyBitFlipped) {
  const SparseSlices slices = Diagonal{2, 2, Int32s({1, 2})}.Dataset();
  const SparseSlices other = Diagonal{2, 2, Int32s({1, 3})}.Dataset();
  const std::string saved = TextOf(slices.MakeIterator().Save());
  EXPECT_EQ(MessageOf(other.MakeIterator().Restore(AsBytes(saved))),
            "the checkpoint was saved for a different tensor");
  for (size_t bit = 0; bit < 8 * saved.size(); ++bit) {
    std::string damaged = saved;
    damaged[bit / 8] ^= static_cast<char>(1 << bit % 8);
    EXPECT_FALSE(slices.MakeIterator().Restore(AsBytes(damaged)).ok());
  }
}

}  // namespace
}  // namespace tensorwire::testing
