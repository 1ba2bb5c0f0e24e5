// Office files are read here, with minizip and Expat, because the common program that reads both kinds is LibreOffice,
// at several hundred megabytes.
#include "package.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include <expat.h>
#include <minizip/unzip.h>

#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::unexpected<Error> damaged_package(std::string_view cause) {
  return fail("it is damaged ({}). Ask for it to be saved and sent again.", cause);
}

struct XmlReading {
  const XmlHandlers& handlers;
  std::string text;
  std::size_t skipped_depth = 0;

  static void on_open(void* data, const char* name, const char** attributes) {
    auto& self = *static_cast<XmlReading*>(data);
    const XmlElement element{without_prefix(name), attributes};
    self.text.clear();
    if (self.skipped_depth > 0 || (self.handlers.skips && self.handlers.skips(element.name))) {
      ++self.skipped_depth;
    } else if (self.handlers.open) {
      self.handlers.open(element);
    }
  }

  static void on_close(void* data, const char* name) {
    auto& self = *static_cast<XmlReading*>(data);
    if (self.skipped_depth > 0) {
      --self.skipped_depth;
    } else if (self.handlers.close) {
      self.handlers.close(without_prefix(name), self.text);
    }
    self.text.clear();
  }

  static void on_text(void* data, const char* text, int size) {
    static_cast<XmlReading*>(data)->text.append(text, static_cast<std::size_t>(size));
  }
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

std::size_t XmlElement::number(std::string_view attribute, std::int64_t most) const {
  return static_cast<std::size_t>(std::clamp<std::int64_t>(to_integer((*this)[attribute]).value_or(0), 0, most));
}

std::string target_of_type(const Relationships& relationships, std::string_view type) {
  for (const auto& [id, relationship] : relationships) {
    if (relationship.type == type) return relationship.target;
  }
  return {};
}

Result<OfficePackage> OfficePackage::open(std::string_view bytes) {
  zlib_filefunc64_def access{};
  fill_fopen64_filefunc(&access);
  access.zopen64_file = [](void* /*opaque*/, const void* file, int /*mode*/) -> void* {
    const auto& content = *static_cast<const std::string_view*>(file);
    return ::fmemopen(const_cast<char*>(content.data()), content.size(), "rb");  // NOLINT(*-const-cast): only read.
  };
  Archive archive(unzOpen2_64(&bytes, &access), unzClose);
  if (!archive) return damaged_package("it is not a whole zip file");
  return OfficePackage(std::move(archive));
}

bool OfficePackage::has(std::string_view part) {
  constexpr int any_letter_case = 2;
  return unzLocateFile(archive_.get(), std::string(part).c_str(), any_letter_case) == UNZ_OK;
}

Result<> OfficePackage::read(const std::string& part, const XmlHandlers& handlers) {
  if (!has(part) || unzOpenCurrentFile(archive_.get()) != UNZ_OK) return damaged_package(part + " is missing");
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XmlReading reading{handlers};
  XML_SetUserData(parser.get(), &reading);
  XML_SetElementHandler(parser.get(), XmlReading::on_open, XmlReading::on_close);
  XML_SetCharacterDataHandler(parser.get(), XmlReading::on_text);
  std::array<char, 65'536> piece{};
  for (int count = 1; count > 0;) {
    count = unzReadCurrentFile(archive_.get(), piece.data(), piece.size());
    if (count < 0) return damaged_package(part + " cannot be unpacked");
    if (XML_Parse(parser.get(), piece.data(), count, static_cast<int>(count == 0)) != XML_STATUS_OK)
      return damaged_package(fmt::format("{}: {}", part, XML_ErrorString(XML_GetErrorCode(parser.get()))));
  }
  if (unzCloseCurrentFile(archive_.get()) != UNZ_OK) return damaged_package(part + " fails its checksum");
  return {};
}

Result<Relationships> OfficePackage::relationships(const std::string& part) {
  const std::filesystem::path owner(part);
  const std::string list = owner.parent_path() / "_rels" / (owner.filename().string() + ".rels");
  Relationships found;
  if (!has(list)) return found;
  const auto add = [&](const XmlElement& element) {
    if (element.name != "Relationship") return;
    const std::string_view type = element["Type"];
    std::string target(element["Target"]);
    if (element["TargetMode"] != "External") target = (owner.parent_path() / target).lexically_normal().relative_path();
    found.emplace(element["Id"], Relationship{std::string(type.substr(type.rfind('/') + 1)), std::move(target)});
  };
  CREWD_TRY(read(list, {.open = add}));
  return found;
}

}  // namespace crewd::tools
