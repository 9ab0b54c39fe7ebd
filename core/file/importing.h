// What the importers of each format share. Not for use outside this folder.

#pragma once

#include "tensorwire/file/import.h"

namespace tensorwire {

ImportRules RulesOf(const ImportOptions& options);

// Makes the casts that the importer has not made, and gives the records to `on_records`.
void GiveRecords(const ImportOptions& options, size_t file, const std::string& name, Array frames);

// The file in which a value was seen, and its place there, such as "line 3" or nothing.
using Locate = std::function<std::pair<std::string, std::string>(const Sighting&)>;

// Throws the decision's first error, if it has one, and else passes its remarks to `on_warning`.
void GiveRemarks(const Decision& decision, const Locate& locate,
                 const std::function<void(const std::string&)>& on_warning);

// A type that is given for no column is most likely misspelled, so this throws.
void CheckNamedColumns(const ImportOptions& options, const NameTable& columns);

// A fault of an input, at a place such as "line 3".
FileError BadInput(const std::string& file, const std::string& place, const Error& cause);

void ImportText(const Paths& paths, const ImportOptions& options);

}  // namespace tensorwire
