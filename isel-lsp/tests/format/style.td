

// A comment that opens the file.   
include   "a.td"   include "b.td" // trailing
  #ifndef   GUARD // why
	#define GUARD



class   Op < int bytes=4 , list < bit > flags = [ ] , bits<2> mode={0,1} >:Base<bytes>,Other
{

	field bits < 8 > Inst ; int Size=bytes;
  let Inst { 7 - 4 , 3 -2, 1 ... 0 } = ? ;   /* short */
     // About the next line.
  code Body = [{
	keeps   its   blanks  
  }] ;
  list<bits<2>> Pairs = [ { 0, 1 }, {1,0} ];
  string Text = "a  b" "c" # NAME#"d";
  int First = flags [ 0 ] . Value { 0 };
  assert !gt ( bytes,0 ) , "empty" ;
  // Before the brace.

}
#else
def Other{}
#endif
def A:Op<bytes=1>;def B : Op</*bytes=*/2, /* none */ []>{int X=-1;}
/* lead */ def Empty {
}
multiclass M<string n>:N<n>{
def NAME # _ # n # : Op;
defm "" : N<!cond(!eq(n,"a") : 1,true : !cast < int > (n))>;
def Long
# define : Op;
}
let A=1,
B<0-1> = 2 in
      foreach i={0-3} in
def X#i : Pat<(add : $sum i32 : $a,
(mul $b,
$c)),
(ADD $a)>,
Requires<[P]>;
if !eq(1, 2) then {
def T;
}
else if 1 then
def U;
else { def V; }
defset list<Op> All={ def W : Op<
1,
[
0,
]
>; }
def Wide : SomeClassWithALongName<(an_operator_with_a_long_name first_argument,
(another_operator_with_a_long_name second_argument, third_argument, fourth))>;
deftype T=int;defvar v=[1]
# [2];dump v
;
// The end.