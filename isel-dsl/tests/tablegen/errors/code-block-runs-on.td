class Check<code body> { code Body = body; }
def first : Check<[{ a ]}>;
def second : Check<[{ b }]>;
def user { Check c = second; }
