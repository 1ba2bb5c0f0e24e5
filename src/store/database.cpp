#include "crewd/store/database.hpp"

#include <sqlite3.h>

namespace crewd::store {
namespace {

thread_local std::function<void(std::string_view)> damage_listener;

[[noreturn]] void raise_failure(sqlite3* handle) {
  const int code = sqlite3_errcode(handle);
  const bool damage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
  if (damage && damage_listener) damage_listener(sqlite3_errmsg(handle));
  const bool statement_at_fault = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISUSE ||
                                  code == SQLITE_MISMATCH || code == SQLITE_RANGE || code == SQLITE_TOOBIG;
  throw Failure(sqlite3_errmsg(handle), !statement_at_fault, damage);
}

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, index); }
  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(double number) const { return sqlite3_bind_double(statement, index, number); }
  /// Copied, because the rows are often read after a temporary argument has gone.
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
};

}  // namespace

void on_damage(std::function<void(std::string_view)> listener) { damage_listener = std::move(listener); }

Rows::Rows(sqlite3_stmt* statement, detail::Prepared& prepared, Values values) : Rows(statement, prepared) {
  int parameter = 0;
  for (const Value& value : values) bind(++parameter, value);
}

Rows::~Rows() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
  prepared_.idle.push_back(statement_);
}

void Rows::bind(int parameter, const Value& value) {
  if (std::visit(Binder{statement_, parameter}, value.held) != SQLITE_OK) raise_failure(sqlite3_db_handle(statement_));
}

bool Rows::next() {
  const int code = sqlite3_step(statement_);
  if (code != SQLITE_ROW && code != SQLITE_DONE) raise_failure(sqlite3_db_handle(statement_));
  return code == SQLITE_ROW;
}

Database::Database(const std::filesystem::path& path, int flags) {
  if (sqlite3_open_v2(path.c_str(), &handle_, flags | SQLITE_OPEN_NOMUTEX, nullptr) != SQLITE_OK) {
    const std::string message = sqlite3_errmsg(handle_);
    sqlite3_close(handle_);
    throw Failure(message, true);
  }
  sqlite3_busy_timeout(handle_, 2000);
}

Database::~Database() {
  for (const auto& [key, prepared] : prepared_) {
    for (sqlite3_stmt* statement : prepared.idle) sqlite3_finalize(statement);
  }
  sqlite3_close(handle_);
}

sqlite3_stmt* Database::take(detail::Prepared& prepared, std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  if (!prepared.idle.empty()) {
    statement = prepared.idle.back();
    prepared.idle.pop_back();
  } else if (sqlite3_prepare_v3(handle_, sql.data(), static_cast<int>(sql.size()), SQLITE_PREPARE_PERSISTENT,
                                &statement, nullptr) != SQLITE_OK) {
    raise_failure(handle_);
  }
  return statement;
}

Rows Database::query(std::string_view sql, Values values) {
  auto found = prepared_.find(sql);
  if (found == prepared_.end()) found = prepared_.try_emplace(std::string(sql)).first;
  return {take(found->second, sql), found->second, values};
}

std::int64_t Database::integer(std::string_view sql, Values values) {
  return first<std::int64_t>(sql, values).value_or(0);
}

std::string Database::text(std::string_view sql, Values values) { return first<std::string>(sql, values).value_or(""); }

std::vector<std::string> Database::texts(std::string_view sql, Values values) { return all<std::string>(sql, values); }

void Database::execute(const char* script) {
  if (sqlite3_exec(handle_, script, nullptr, nullptr, nullptr) != SQLITE_OK) raise_failure(handle_);
}

int Database::run(std::string_view sql, Values values) {
  for (auto rows = query(sql, values); rows.next();) {
  }
  return sqlite3_changes(handle_);
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_) == 0; }

}  // namespace crewd::store
