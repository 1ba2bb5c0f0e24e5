#include <array>

#include "crewd/store/writer.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::store {
namespace {

enum class Size { small, large };

struct Place {
  std::string town;
  int number = 0;
  bool operator==(const Place&) const = default;
};
BOOST_DESCRIBE_STRUCT(Place, (), (town, number))

struct Numbered {
  std::int64_t id = 0;
  bool operator==(const Numbered&) const = default;
};
BOOST_DESCRIBE_STRUCT(Numbered, (), (id))

struct Parcel : Numbered {
  Place to;
  Place sender;
  Size size = Size::small;
  std::optional<Time> sent_at;
  std::optional<double> price;
  std::vector<Place> stops;
  bool operator==(const Parcel&) const = default;
};
BOOST_DESCRIBE_STRUCT(Parcel, (Numbered), (to, sender, size, sent_at, price, stops))

const std::array parcel_schemas{Schema{"parcels", {R"(
  CREATE TABLE parcels (stops TEXT, price REAL, sent_at INTEGER, size INTEGER, note TEXT UNIQUE, sender_town TEXT,
                        sender_number INTEGER, number INTEGER, town TEXT, id INTEGER PRIMARY KEY))"}}};

struct Parcels {
  test::Loop loop;
  test::Scratch scratch;
  std::unique_ptr<Database> db = Database::open(scratch.path() / "parcels.sqlite", parcel_schemas).value();
  Writer writer{*db, loop};
};

TEST_CASE_METHOD(Parcels, "a struct is read back as it was written, whatever the order of the columns") {
  const Parcel full{{7}, {"Oslo", 1}, {"上海", 2}, Size::large, Time(5s), 0.5, {{"Riga", 3}}};
  loop.run(writer.commit([&](Transaction& tx) {
    CHECK(tx.insert("parcels", full) == 7);
    CHECK(tx.insert("parcels", Parcel{}) == 8);
  }));
  CHECK(db->all<Parcel>("SELECT * FROM parcels ORDER BY id") == std::vector{full, Parcel{{8}}});
  CHECK(db->first<std::pair<std::string, Size>>("SELECT sender_town, size FROM parcels") ==
        std::pair(std::string("上海"), Size::large));
  CHECK(db->texts("SELECT stops FROM parcels") == std::vector<std::string>{R"([{"number":3,"town":"Riga"}])", ""});
  CHECK(db->first<Numbered>("SELECT * FROM parcels ORDER BY id") == Numbered{7});
}

TEST_CASE_METHOD(Parcels, "columns given by name are written beside the members, or in their place") {
  loop.run(writer.commit([&](Transaction& tx) {
    const Parcel parcel{.to = {"Oslo"}};
    CHECK(tx.insert("parcels", parcel, {{"note", "a"}, {"town", "Bern"}}) == 1);
    CHECK(tx.insert("parcels", parcel, {{"note", "a"}}, "DO NOTHING") == std::nullopt);
    CHECK(tx.replace("parcels", parcel, {{"note", "b"}}) == 2);
  }));
  CHECK(db->texts("SELECT note || town FROM parcels") == std::vector<std::string>{"aBern", "bOslo"});
}

TEST_CASE_METHOD(Parcels, "a member with no column of its own is a failure") {
  CHECK_THROWS_AS(db->first<Place>("SELECT 'Oslo' AS town"), Failure);
  CHECK_THROWS_AS((db->first<std::pair<int, int>>("SELECT 1")), Failure);
  CHECK_THROWS_AS(db->first<Parcel>("SELECT 1 id, 1 town, 1 number, 1 size, 1 sent_at, 1 price, 1 stops"), Failure);
}

}  // namespace
}  // namespace crewd::store
