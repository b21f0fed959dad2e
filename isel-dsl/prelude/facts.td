// Records that become Rust items: enums, tables, constants, and the features of CPUs.

// An enum with this def's name, and a variant for each def of a class, in the order of their definition.
class GenericEnum {
  string FilterClass;
  // The field that names a variant, if the def's name does not, and the one that gives its number.
  string NameField = ?;
  string ValueField = ?;
}

// A static array with this def's name, and a row for each def of a class, in the order of their definition.
class GenericTable {
  string FilterClass;
  // If given, only the defs in which this bit is set.
  string FilterClassField = ?;
  // The name of the struct of a row.
  string RowName = FilterClass;
  // "NAME" stands for the def itself, which Rust calls `id`.
  list<string> Fields;
  // The fields that tell the rows apart, and the function that finds a row by them.
  list<string> PrimaryKey = ?;
  string PrimaryKeyName = ?;
}

// A function with this def's name, which finds the first row of a table by other fields.
class SearchIndex {
  GenericTable Table;
  list<string> Key;
}

// A module with this def's name, and a constant for each of its fields.
class GenericConstants;

// `name` is that of --mattr. The constant of `Features` is called `field_name`, or else as the def is.
class SubtargetFeature<string name, string field_name = "", string value = "true", string text = "",
                       list<SubtargetFeature> implied = []> {
  string Name = name;
  string FieldName = field_name;
  string Value = value;
  string Desc = text;
  list<SubtargetFeature> Implies = implied;
}

// A CPU has these features, and all that they imply.
class Processor<string name, list<SubtargetFeature> features> {
  string Name = name;
  list<SubtargetFeature> Features = features;
}
