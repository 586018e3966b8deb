#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/hdf5/crash_guard.hpp"
#include "io/hdf5/file.hpp"
#include "tests/support/scratch_folder.hpp"

namespace quintet::hdf5 {
namespace {

using Numbers = std::vector<double>;

TEST(Hdf5, ReadsWhatItWrote) {
  const ScratchFolder folder;
  NewFile made(folder.path() / "a.h5", Communicator());
  made.set_attribute("count", 7);
  made.set_attribute_list("edges", Numbers{1, 2.5});
  made.set_text_attribute("kind", "library");
  made.create_group("b").write_whole<double>("table", {2, 3}, Numbers{1, 2, 3, 4, 5, 6});
  made.write_whole<double>("a", {0}, {});
  made.commit();

  const File file = File::open(folder.path() / "a.h5");
  EXPECT_EQ(file.attribute<double>("count"), 7);
  EXPECT_EQ(file.attribute_list<double>("edges"), (Numbers{1, 2.5}));
  EXPECT_EQ(file.text_attribute("kind"), "library");
  EXPECT_EQ(file.members(), (std::vector<std::string>{"a", "b"}));
  EXPECT_TRUE(file.has_group("b"));
  EXPECT_FALSE(file.has_group("a"));
  EXPECT_FALSE(file.has("c/d"));
  EXPECT_TRUE(file.dataset("a").read<double>().empty());
  const Dataset table = file.group("b").dataset("table");
  EXPECT_EQ(table.shape(), (Shape{2, 3}));
  EXPECT_EQ(table.read<int>(), (std::vector{1, 2, 3, 4, 5, 6}));

  EXPECT_THROW(std::ignore = file.dataset("b"), Error);
  EXPECT_THROW(std::ignore = file.attribute<double>("edges"), Error);
  EXPECT_THROW(std::ignore = file.attribute<double>("kind"), Error);
  EXPECT_THROW(std::ignore = file.text_attribute("count"), Error);
}

TEST(Hdf5, ACrashUnderAGuardNamesTheFile) {
  {
    const std::string outer = "a.h5";
    const std::string inner = "b.h5";
    const CrashGuard guard(outer);
    std::ignore = CrashGuard(inner);
    EXPECT_EXIT(std::raise(SIGSEGV), testing::ExitedWithCode(2), "error: a.h5: .*damaged");
  }
  const auto is_another_crash = [](int status) {
    return status != 0 && !testing::ExitedWithCode(2)(status);
  };
  EXPECT_EXIT(std::raise(SIGSEGV), is_another_crash, "");
}

TEST(Hdf5, AnAbandonedFileLeavesNothing) {
  const ScratchFolder folder;
  const Communicator world;
  NewFile(folder.path() / "a.h5", world).set_attribute("count", 7);
  world.barrier();
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Hdf5, EveryRankHearsOfAFullDiskOrAMissingFolder) {
  const ScratchFolder folder;
  NewFile file(folder.path() / "a.h5", Communicator());
  EXPECT_THROW(file.reserve(std::int64_t{1} << 58U), Error);
  EXPECT_THROW(NewFile(folder.path() / "no/a.h5", Communicator()), Error);
}

}  // namespace
}  // namespace quintet::hdf5
