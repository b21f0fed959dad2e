// Rewrites, refusals and legalization. This file stands alone, so a description over LLVM's prelude can
// include it too.

#ifndef ISEL_REWRITES_TD
#define ISEL_REWRITES_TD

// (results a, b) gives one tree for each result of the source's root.
def results;
// (result 1, tree) is one result of a node that has several.
def result;
// (in_order a, b, c) as a whole result makes its trees one after another, with nothing between their
// instructions, and is the last of them.
def in_order;

// Computes a constant from several. The body sees each operand as an i64 (of a type, its
// width), and `subtarget`.
class ImmXForm<dag operands, code body> {
  dag Operands = operands;
  code XFormFunction = body;
}

// A method of the hooks that selects this node when no pattern matches it.
class CustomSelect<SDPatternOperator operator, string method> {
  SDPatternOperator Node = operator;
  string Method = method;
}

class RewritePhase;
def Combine : RewritePhase; // Before and after legalization.
def Lower : RewritePhase; // Once, before types are legalized.
def Legalize : RewritePhase; // On any node, once types are legal.
def Expand : RewritePhase; // On nodes that the target says to expand.
def Late : RewritePhase; // Just before selection.

// Replaces nodes by other nodes.
class Rewrite<RewritePhase phase, dag source, dag tree> {
  RewritePhase Phase = phase;
  dag PatternToMatch = source;
  dag Replacement = tree;
  // The root's fast-math flags that do not hold of the new nodes, such as "NO_INFS".
  list<string> DroppedFlags = [];
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
}

// Ends selection with an error.
class Refuse<RewritePhase phase, dag source, string message> {
  RewritePhase Phase = phase;
  dag PatternToMatch = source;
  string Message = message;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
}

//===- Legalization --------------------------------------------------------------------------===//
//
// Each of these takes Requires, and a later one takes the place of an earlier one.

class LegalizationFact { list<Predicate> Predicates = []; }

// Registers hold these types.
class LegalTypes<list<ValueType> types> : LegalizationFact { list<ValueType> Types = types; }
// The integer type in which narrower ones are computed, and into which wider ones are split.
class WordType<ValueType type> : LegalizationFact { ValueType Type = type; }
// The type of the amount of a scalar shift. With ?, it is that of the shifted value.
class ShiftAmountType<ValueType type> : LegalizationFact { ValueType Type = type; }
// The type of a scalar comparison's result, which is 0 or 1.
class ComparisonType<ValueType type> : LegalizationFact { ValueType Type = type; }

// What to do with each of the nodes on each of the legal types. The type is that of the result; for a
// comparison, a store or a conversion from an integer to a float, that of the first operand.
class OperationAction<list<SDPatternOperator> nodes, list<ValueType> types> : LegalizationFact {
  list<SDPatternOperator> Nodes = nodes;
  list<ValueType> Types = types;
}

// Leave it to the patterns.
class LegalAction<list<SDPatternOperator> nodes, list<ValueType> types>
    : OperationAction<nodes, types>;
// Apply an Expand rewrite: the target's, or else a generic one.
class ExpandAction<list<SDPatternOperator> nodes, list<ValueType> types>
    : OperationAction<nodes, types>;
// Compute it in a wider type.
class PromoteAction<list<SDPatternOperator> nodes, list<ValueType> types, ValueType type>
    : OperationAction<nodes, types> { ValueType Type = type; }
// Compute it on the same bits in another type.
class BitcastAction<list<SDPatternOperator> nodes, list<ValueType> types, ValueType type>
    : OperationAction<nodes, types> { ValueType Type = type; }
// Compute it on the halves of an integer or a vector.
class SplitAction<list<SDPatternOperator> nodes, list<ValueType> types>
    : OperationAction<nodes, types>;
// Compute it lane by lane.
class ScalarizeAction<list<SDPatternOperator> nodes, list<ValueType> types>
    : OperationAction<nodes, types>;

#endif
