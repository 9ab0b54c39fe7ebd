#include "tensorwire/table/column_rules.h"

namespace tensorwire {
namespace {

using enum Sign;

constexpr Signs kNumbers = SignsOf(kInteger, kReal, kExponentCode);
constexpr Signs kStrings = SignsOf(kText, kBinary);
constexpr Signs kPoints = SignsOf(kDate, kTimestamp);
constexpr Signs kTimes = kPoints | SignsOf(kTimeOfDay, kDuration);
constexpr Signs kFolders = SignsOf(kFolderInteger, kFolderLargeInteger, kFolderFloat, kFolderText);

class Planner {
 public:
  Planner(const ColumnEvidence& column, const ColumnRules& own, const ImportRules& rules,
          std::vector<Remark>& remarks)
      : column_(column), own_(own), rules_(rules), remarks_(remarks), name_(Quoted(column.name)) {
    plan_.name = column.name;
  }

  ColumnPlan Plan() && {
    if ((column_.signs & ~kFolders) == 0) {
      PlanFolder();
    } else if (column_.Has(kObject)) {
      plan_.form = ColumnForm::kObject;
      RefuseMix("an object", SignsOf(kObject), "a plain value",
                kNumbers | kStrings | SignsOf(kNotFiniteText), "leave it out with --drop");
      RefuseUnsupported();
    } else if (plan_.form = column_.Has(kCsvColumn) ? FormOfCells() : ColumnForm::kValues;
               plan_.form == ColumnForm::kText) {
      plan_.kind = Kind::kBytes;
    } else {
      PlanValues();
    }
    return std::move(plan_);
  }

 private:
  // A filter must see a number as a number, so there the cast is left to the edits.
  bool IsCastToText() const { return own_.cast == Kind::kBytes && !own_.is_filtered; }
  bool IsTypeGiven() const { return own_.field != nullptr || own_.cast != Kind::kNone; }

  void PlanFolder() {
    plan_.form = ColumnForm::kConstant;
    const bool has_floats = column_.Has(kFolderFloat);
    const bool is_text =
        column_.Has(kFolderText) || (has_floats && column_.Has(kFolderLargeInteger));
    plan_.kind = own_.field != nullptr       ? own_.field->kind()
                 : is_text || IsCastToText() ? Kind::kBytes
                 : has_floats                ? Kind::kFloat
                                             : Kind::kInt64;
  }

  // A column is numbers, or JSON lists, if all its cells are. Otherwise it is text.
  ColumnForm FormOfCells() {
    const Sighting* text = column_.First(SignsOf(kTextCell, kCodeCell));
    const ColumnForm form = text != nullptr || column_.Has(kNumberCell) == column_.Has(kJsonCell)
                                ? ColumnForm::kText
                            : column_.Has(kNumberCell) ? ColumnForm::kNumber
                                                       : ColumnForm::kValues;
    if (const RowField* field = own_.field) {
      const bool is_base64 = field->type == RowType::kBinary && form == ColumnForm::kValues;
      if (!field->is_scalar() || is_base64) return ColumnForm::kValues;
      return field->kind() == Kind::kBytes ? ColumnForm::kText : ColumnForm::kNumber;
    }
    if (IsCastToText() && form != ColumnForm::kValues) return ColumnForm::kText;
    if (const Sighting* local = column_.First(SignsOf(kLocalNumberCell)); local && !text) {
      Add(Remark::kError, local, Quoted(local->text), " in ", name_, " may be a number; ",
          rules_.has_decimal_comma ? "it does not fit --decimal-comma, so correct it"
                                   : "use --decimal-comma, remove separators of thousands",
          ", or make it a STRING with --schema");
    } else if (text != nullptr && !IsTypeGiven()) {
      const bool began_as_numbers =
          column_.First(SignsOf(kNumberCell, kTextCell, kCodeCell)) != text;
      if (own_.is_split_key && (column_.number_lead > 0 || began_as_numbers)) {
        RefuseUnstableKey(text, Quoted(text->text));
      } else if (text->sign == kTextCell && column_.number_lead > 0) {
        Add(Remark::kWarning, text, Quoted(text->text), " is not a plain number, so all of ", name_,
            " is text; --schema can say otherwise");
      }
    }
    const Sighting* code = column_.First(SignsOf(kExponentCode));
    if (form != ColumnForm::kNumber || code == nullptr || column_.Has(kReal) || IsTypeGiven())
      return form;
    if (own_.is_split_key && column_.Has(kInteger)) RefuseUnstableKey(code, code->text);
    Add(Remark::kWarning, code, code->text, " may be a code, so all of ", name_,
        " is text; --cast ", column_.name, "=float reads numbers");
    return ColumnForm::kText;
  }

  void PlanValues() {
    RefuseUnsupported();
    plan_.is_feature_list =
        column_.Has(kListOfLists) || (own_.field != nullptr && own_.field->is_feature_list());
    plan_.kind = own_.field != nullptr ? own_.field->kind()
                 : IsCastToText()      ? Kind::kBytes
                                       : KindOfValues();
    if ((column_.signs & kTimes) != 0) PlanTime();
    if (plan_.kind == Kind::kFloat) PlanFloats();
    // Floats have no other way to say that a value is missing. But a filter may ask for NaN.
    plan_.nan_is_null = plan_.keeps_integers ? !own_.is_filtered : plan_.kind == Kind::kInt64;
  }

  Kind KindOfValues() {
    if ((column_.signs & (kNumbers | kTimes)) == 0) {
      const bool has_strings = (column_.signs & (kStrings | SignsOf(kNotFiniteText))) != 0;
      return has_strings || column_.Has(kCsvColumn) ? Kind::kBytes : Kind::kNone;
    }
    RefuseMix("a number", kNumbers | kTimes, "text", kStrings, "give its type with --schema");
    return column_.Has(kReal, kExponentCode, kNotFiniteText) ? Kind::kFloat : Kind::kInt64;
  }

  // One unit for the feature, whatever those of its files.
  void PlanTime() {
    const char* advice = "give it one type in all the files";
    RefuseMix("a time", kTimes, "a plain number", kNumbers, advice);
    RefuseMix("a point in time", kPoints, "a span or a time of day", kTimes & ~kPoints, advice);
    RefuseMix("a duration", SignsOf(kDuration), "a time of day", SignsOf(kTimeOfDay), advice);
    const char* unit = "microseconds";
    plan_.nanoseconds = 1000;
    if (column_.Has(kNanoseconds) && (column_.Has(kDuration) || own_.cast != Kind::kNone)) {
      std::tie(unit, plan_.nanoseconds) = std::pair("nanoseconds", 1);
    } else if (column_.Has(kDuration) && !column_.Has(kMicroseconds)) {
      std::tie(unit, plan_.nanoseconds) =
          column_.Has(kMilliseconds) ? std::pair<const char*, int>("milliseconds", 1'000'000)
                                     : std::pair<const char*, int>("seconds", 1'000'000'000);
    } else if (column_.Has(kDate) && !column_.Has(kTimestamp)) {
      std::tie(unit, plan_.nanoseconds) = std::pair("days", 86'400'000'000'000);
    }
    Add(Remark::kNote, nullptr, name_, " is stored as ", KindName(plan_.kind), " ", unit,
        column_.Has(kTimestamp)   ? " since 1970 in UTC"
        : column_.Has(kDate)      ? " since 1970"
        : column_.Has(kTimeOfDay) ? " since midnight"
                                  : "");
  }

  void PlanFloats() {
    if (own_.cast == Kind::kInt64) {
      // A filter may yet leave out the rows that have fractions.
      plan_.keeps_integers = !rules_.filtered.empty();
      if (!plan_.keeps_integers) plan_.kind = Kind::kInt64;
      return;
    }
    const bool is_given_as_float = own_.field != nullptr && own_.field->type == RowType::kFloat;
    if (own_.cast == Kind::kFloat || is_given_as_float) return;
    plan_.is_checked = column_.Has(kWide, kInteger) || (column_.signs & kTimes) != 0;
    // A key must hash alike whether or not a gap has made its column floats.
    const bool is_whole = plan_.is_checked && own_.field == nullptr && !column_.Has(kFraction);
    if (is_whole && (column_.Has(kLargeWhole) || own_.is_split_key)) {
      plan_.kind = Kind::kInt64;
    } else if (own_.is_split_key && !IsTypeGiven() && column_.Has(kInteger)) {
      const Sighting* fraction = column_.First(SignsOf(kFraction));
      RefuseUnstableKey(fraction, fraction->text);
    } else {
      CheckRounding();
    }
  }

  void CheckRounding() {
    const Sighting* lost = column_.First(SignsOf(kLost));
    const Sighting* changed = lost != nullptr ? lost : column_.First(SignsOf(kRounded));
    if (changed == nullptr) return;
    const bool is_decimal =
        column_.Has(kDecimal) || (own_.field != nullptr && own_.field->type == RowType::kDecimal);
    const bool must_be_exact =
        !own_.is_only_tested && (rules_.is_exact || own_.cast == Kind::kBytes);
    const char* why = lost != nullptr                    ? ""
                      : own_.is_key || own_.is_split_key ? ", and it is a key"
                      : is_decimal                       ? ", and it is a decimal"
                      : must_be_exact                    ? " on the way"
                                                         : nullptr;
    if (why == nullptr) {
      return Add(Remark::kNote, changed, changed->text, " in ", name_,
                 " is rounded, since floats have 32 bits");
    }
    Add(Remark::kError, changed, changed->text, " in ", name_, " would change as a 32-bit float",
        why, "; ",
        own_.field != nullptr ? "give it the type FLOAT to round it, or STRING to keep its digits"
        : own_.cast == Kind::kBytes
            ? "the filter needs it as a number; leave it out of the filter, or cast it to float"
            : StrCat("--cast ", column_.name, "=float rounds it, and --cast ", column_.name,
                     "=bytes keeps its digits"));
  }

  void RefuseUnstableKey(const Sighting* odd, std::string_view shown) {
    Add(Remark::kError, odd, shown, " among the integers of ", name_,
        " changes its kind, which would move every key to another part; correct it, or always give "
        "--cast ",
        column_.name, "=bytes");
  }

  void RefuseUnsupported() {
    if (const Sighting* odd = column_.First(SignsOf(kUnsupported))) {
      Add(Remark::kError, odd, name_, " has ", odd->text,
          ", which no feature can hold; leave it out with --drop");
    }
  }

  void RefuseMix(const char* one, Signs of_one, const char* other, Signs of_other,
                 const char* advice) {
    const Sighting* first = column_.First(of_one);
    const Sighting* second = column_.First(of_other);
    if (first == nullptr || second == nullptr) return;
    if (second < first) {
      std::swap(first, second);
      std::swap(one, other);
    }
    Add(Remark::kError, second, name_, " is ", other, ", but ", one, " in ");
    remarks_.back().other = *first;
    remarks_.back().advice = StrCat("; ", advice);
  }

  template <typename... Pieces>
  void Add(Remark::Level level, const Sighting* place, const Pieces&... text) {
    AddText(level, place, StrCat(text...));
  }
  void AddText(Remark::Level level, const Sighting* place, std::string text) {
    Remark& remark = remarks_.emplace_back();
    remark.level = level;
    remark.feature = column_.name;
    if (place != nullptr) remark.place = *place;
    remark.text = std::move(text);
  }

  const ColumnEvidence& column_;
  const ColumnRules& own_;
  const ImportRules& rules_;
  std::vector<Remark>& remarks_;
  std::string name_;
  ColumnPlan plan_;
};

}  // namespace

ColumnPlan PlanColumn(const ColumnEvidence& column, const ColumnRules& own,
                      const ImportRules& rules, std::vector<Remark>& remarks) {
  return Planner(column, own, rules, remarks).Plan();
}

}  // namespace tensorwire
