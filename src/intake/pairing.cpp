#include "crewd/intake/pairing.hpp"

#include "crewd/base/text.hpp"

namespace crewd::intake {
namespace {

constexpr Duration code_lifetime = 1h;
constexpr int most_waiting = 3;

std::string new_code() {
  // Without I, O, 0 and 1, which are easily misread.
  constexpr std::string_view alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
  std::string code;
  while (code.size() < 8) code += alphabet[std::stoul(random_id(2), nullptr, 16) % alphabet.size()];
  return code;
}

}  // namespace

BOOST_DESCRIBE_STRUCT(Pairing, (), (account, user, code, asked_at))

std::vector<Pairing> pairings(store::Database& db, Time now) {
  return db.all<Pairing>("SELECT * FROM pairings WHERE code = '' OR asked_at > ? ORDER BY asked_at DESC",
                         {now - code_lifetime});
}

bool is_paired(store::Database& db, std::string_view account, std::string_view user) {
  return db.integer("SELECT 1 FROM pairings WHERE account = ? AND user = ? AND code = ''", {account, user}) != 0;
}

std::string request_pairing(store::Transaction& tx, std::string_view account, std::string_view user) {
  tx.run("DELETE FROM pairings WHERE code != '' AND asked_at <= ?", {tx.now() - code_lifetime});
  if (tx.db().integer("SELECT count(*) FROM pairings WHERE account = ? AND code != ''", {account}) >= most_waiting) {
    return {};
  }
  const std::string code = new_code();
  const bool added = tx.run("INSERT OR IGNORE INTO pairings VALUES (?, ?, ?, ?)", {account, user, code, tx.now()}) > 0;
  return added ? code : "";
}

Result<Pairing> approve_pairing(store::Transaction& tx, std::string_view code) {
  const auto asked = tx.db().first<Pairing>("SELECT * FROM pairings WHERE code = ? AND code != '' AND asked_at > ?",
                                            {upper(trim(code)), tx.now() - code_lifetime});
  if (!asked) return fail(R"(No request has the code "{}". Codes last an hour; see `crewd pairing list`.)", code);
  tx.run("UPDATE pairings SET code = '' WHERE account = ? AND user = ?", {asked->account, asked->user});
  return *asked;
}

void add_pairing(store::Transaction& tx, std::string_view account, std::string_view user) {
  tx.run("REPLACE INTO pairings VALUES (?, ?, '', ?)", {account, user, tx.now()});
}

bool revoke_pairing(store::Transaction& tx, std::string_view user) {
  return tx.run("DELETE FROM pairings WHERE user = ?", {user}) > 0;
}

}  // namespace crewd::intake
