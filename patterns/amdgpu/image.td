// Image instructions.
//
// Lowering turns each intrinsic into the node of its operation, whatever its dimension and types.
// The node's data and result are dwords, and its address is a list of dwords. MIR has an opcode for
// each operation, size of data, size of address and encoding.

//===- Dimensions ----------------------------------------------------------------------------===//

defvar DimKeywords = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
class ImageDim<string name, int number, int axes, int coordinates> {
  string Name = name;
  // As an instruction holds it.
  bits<8> Number = number;
  // As assembly calls it.
  string Keyword = DimKeywords[number];
  // A gradient has a part along each axis. A layer, a face or a sample is only a coordinate.
  int Axes = axes;
  int Coordinates = coordinates;
}
def IMAGE_DIMS : GenericTable {
  let FilterClass = "ImageDim";
  let Fields = ["Number", "Keyword", "Axes", "Coordinates"];
}

defvar GatherDims = [ImageDim<"2d", 1, 2, 2>, ImageDim<"cube", 3, 2, 3>, ImageDim<"2darray", 5, 2, 3>];
defvar SampleDims = GatherDims # [ImageDim<"1d", 0, 1, 1>, ImageDim<"3d", 2, 3, 3>, ImageDim<"1darray", 4, 1, 2>];
defvar MsaaDims = [ImageDim<"2dmsaa", 6, 2, 3>, ImageDim<"2darraymsaa", 7, 2, 4>];
defvar AllDims = SampleDims # MsaaDims;

// Before gfx10 an instruction only says whether the image has layers: dimensions 3, 4, 5 and 7.
def has_layers : SDNodeXForm<timm, [{ matches!(imm, 3 | 4 | 5 | 7) }]>;

//===- Addresses -----------------------------------------------------------------------------===//

def image_address : SDNode<"GCNISD::IMAGE_ADDRESS", SDTypeProfile<1, -1, []>>;

// For AddressDwords<1, 2>:
//   Separate = (ops i32:$a1, i32:$a2)
//   Joined = (ops (v2i32 (REG_SEQUENCE VReg_64, (InVGPR $a1), sub0, (InVGPR $a2), sub1)))
//   Source = (v2i32 (image_address i32:$a1, i32:$a2))
class AddressDwords<int first, int count> {
  list<string> Names = !foreach(index, !range(count), "a" # !add(first, index));
  dag Separate = !dag(ops, !listsplat(i32, count), Names);
  dag Joined = !if(!eq(count, 1), Separate, (ops (DwordTypes<count>.Int
    !foldl((REG_SEQUENCE Regs<count>.Vector), !range(count), tree, index,
           !con(tree, (REG_SEQUENCE (i32 !dag(InVGPR, [i32], [Names[index]])), Sub<index>.Index))))));
  dag Source = (DwordTypes<count>.Int !setdagop(Separate, image_address));
}

def : Pat<(i32 (image_address i32:$a)), (i32 (InVGPR $a))>;
foreach count = 2...12 in
  def : Pat<AddressDwords<0, count>.Source, !getdagarg<dag>(AddressDwords<0, count>.Joined, 0)>;

// An address of `count` dwords in `operands` operands. The last holds all that the others do not.
// For ImageAddress<3, 2>:
//   Operands = (ins VGPR_32:$vaddr0, VReg_64:$vaddr1)
//   Source = (ops (v3i32 (image_address i32:$a0, i32:$a1, i32:$a2)))
//   Inputs = (ops i32:$a0, (v2i32 (REG_SEQUENCE VReg_64, (InVGPR $a1), sub0, (InVGPR $a2), sub1)))
class ImageAddress<int count, int operands> {
  defvar last = !sub(operands, 1);
  defvar rest = !sub(count, last);
  dag Operands = !dag(ins, !listsplat(VGPR_32, last) # [Regs<rest>.Vector],
                      !foreach(index, !range(operands), "vaddr" # index));
  dag Source = !if(!eq(operands, 1), (ops DwordTypes<count>.Int:$address),
                   (ops AddressDwords<0, count>.Source));
  dag Inputs = !if(!eq(operands, 1), (ops $address),
                   !con(AddressDwords<0, last>.Separate, AddressDwords<last, rest>.Joined));
}

//===- Encodings -----------------------------------------------------------------------------===//

class ImageEncoding<string suffix, int generation, list<Predicate> conditions,
                    list<int> counts = !range(1, 13), int operands = 1> {
  string Suffix = suffix;
  int Generation = generation;
  list<Predicate> Conditions = conditions;
  // The sizes of address that it is used for, and the most operands that hold them.
  list<int> Counts = counts;
  int Operands = operands;
}

def HasNSA : Has<"NSA">;

def ImagesGFX6 : ImageEncoding<"", 6, [IsBeforeGFX10, LacksGFX90AInsts]>;
// Atomics were renumbered on gfx8.
def AtomicsGFX6 : ImageEncoding<"_si", 6, [IsBeforeGFX8]>;
def AtomicsGFX8 : ImageEncoding<"_vi", 8, [IsGFX8Plus, IsBeforeGFX10, LacksGFX90AInsts]>;
def ImagesGFX90A : ImageEncoding<"_gfx90a", 9, [HasGFX90AInsts, Has<"IMAGE_INSTS">]>;

// From three dwords on, a non-sequential address saves more moves than its longer encoding costs.
defvar ImagesGFX10 = [ImageEncoding<"_gfx10", 10, [IsGFX10]>,
                      ImageEncoding<"_nsa_gfx10", 10, [IsGFX10, HasNSA], [3, 4, 5], 5>,
                      ImageEncoding<"_nsa_gfx10", 10, [IsGFX10, HasNSA, Has<"GFX10_3_INSTS">],
                                    !range(6, 13), 12>];
defvar ImagesGFX11 = [ImageEncoding<"_gfx11", 11, [IsGFX11], [1, 2]>,
                      ImageEncoding<"_nsa_gfx11", 11, [IsGFX11, HasNSA], !range(3, 13), 5>];
def ImagesGFX12 : ImageEncoding<"_gfx12", 12, [IsGFX12Plus], !range(1, 13), 5>;
def SamplersGFX12 : ImageEncoding<"_gfx12", 12, [IsGFX12Plus], !range(1, 13), 4>;

//===- Operations ----------------------------------------------------------------------------===//

class ImageFamily;
// It returns the lanes that its dmask names.
def ReadsLanes : ImageFamily;
// It returns four lanes of the one channel that its dmask names.
def ReadsChannel : ImageFamily;
def WritesTexel : ImageFamily;
def UpdatesTexel : ImageFamily;
def OnlyPrefetches : ImageFamily;
def Family : GenericEnum { let FilterClass = "ImageFamily"; }

class ImageKind {
  list<IntrinsicProperty> Properties = [IntrReadMem];
  bit Loads = true;
  bit Stores = false;
  bit TakesData = false;
  bit Returns = true;
  bit Samples = false;
  // It returns four lanes whatever its dmask.
  bit Gathers = false;
  bit HasD16 = true;
  // The sizes of its data in dwords, with any status dword.
  list<int> Sizes = [1, 2, 3, 4, 5];
  // How many values its data holds. An opcode has the size of one.
  int Values = 1;
  bit HasCoordinates = true;
  // Its dmask does not name lanes, so none can be left out.
  bit KeepsDmask = Gathers;
  ImageFamily Family = !cond(Gathers: ReadsChannel, !and(TakesData, Returns): UpdatesTexel,
                             TakesData: WritesTexel, Returns: ReadsLanes, true: OnlyPrefetches);
}

def ImageLoad : ImageKind;
def ImageChannelLoad : ImageKind { let KeepsDmask = true; }
def ImageSample : ImageKind { let Samples = true; }
def ImageGather : ImageKind { let Samples = true; let Gathers = true; let Sizes = [2, 4, 5]; }
def ImageSamplesLoad : ImageKind { let Gathers = true; let Sizes = [2, 3, 4, 5]; }
let Properties = [IntrNoMem], Loads = false, HasD16 = false in {
  def ImageQuery : ImageKind { let HasCoordinates = false; }
  def SamplerQuery : ImageKind { let Samples = true; }
}
let Properties = [IntrWriteMem], Loads = false, Stores = true, TakesData = true, Returns = false,
    Sizes = [1, 2, 3, 4] in
def ImageStore : ImageKind;
// A sample that only warms the cache.
let Properties = [IntrArgMemOnly], Stores = true, Returns = false, Samples = true, Sizes = [0] in
def ImagePrefetch : ImageKind;
class ImageAtomic<list<int> sizes, int values> : ImageKind {
  let Values = values;
  let Properties = [IntrArgMemOnly, IntrDivergent];
  let Stores = true;
  let TakesData = true;
  let HasD16 = false;
  let Sizes = sizes;
}

// The operands that follow the address.
class ImageControls<ImageKind kind, ImageEncoding encoding> {
  defvar is_old = !lt(encoding.Generation, 10);
  defvar has_sampler_fields = !or(!lt(encoding.Generation, 12), kind.Samples, kind.Gathers);
  defvar has_tfe = !ne(encoding, ImagesGFX90A);
  defvar is_atomic = !and(kind.TakesData, kind.Returns);
  dag Operands = !con(
    (ins SGPR_256:$rsrc), !if(kind.Samples, (ins SGPR_128:$sampler), (ins)), (ins i32imm:$dmask),
    !if(is_old, (ins), (ins i32imm:$dim)), !if(has_sampler_fields, (ins i32imm:$unorm), (ins)),
    (ins i32imm:$cpol, i32imm:$r128), !if(is_old, (ins), (ins i32imm:$a16)),
    !if(has_tfe, (ins i32imm:$tfe), (ins)), !if(has_sampler_fields, (ins i32imm:$lwe), (ins)),
    !if(is_old, (ins i32imm:$da), (ins)), !if(kind.HasD16, (ins i32imm:$d16), (ins)));
  // A field that the instruction lacks must be 0, except that it then never normalizes.
  dag Source = !con(
    (ops v8i32:$rsrc), !if(kind.Samples, (ops v4i32:$sampler), (ops)), (ops timm:$dmask, timm:$dim),
    !if(has_sampler_fields, (ops timm:$unorm), (ops 1)), (ops timm:$policy, timm:$a16),
    !if(has_tfe, (ops timm:$tfe), (ops 0)), !if(has_sampler_fields, (ops timm:$lwe), (ops 0)),
    !if(kind.HasD16, (ops timm:$d16), (ops 0)));
  dag Inputs = !con(
    (ops $rsrc), !if(kind.Samples, (ops $sampler), (ops)), (ops $dmask),
    !if(is_old, (ops), (ops $dim)), !if(has_sampler_fields, (ops $unorm), (ops)),
    !if(is_atomic, (ops (ReturningPolicy $policy)), (ops (VectorPolicy $policy))),
    // gfx9 keeps a16 in the bit of r128.
    !if(is_old, (ops $a16), (ops 0, $a16)),
    !if(has_tfe, (ops $tfe), (ops)), !if(has_sampler_fields, (ops $lwe), (ops)),
    !if(is_old, (ops (has_layers $dim)), (ops)), !if(kind.HasD16, (ops $d16), (ops)));
}

class ImageFormats<ImageKind kind, int generation, bit is_list> {
  defvar data = !cond(kind.TakesData: "$vdata_in", kind.Returns: "$vdata", true: "off");
  defvar samples = !or(kind.Samples, kind.Gathers);
  list<EncodingFormat> Formats = !cond(!lt(generation, 11): []<EncodingFormat>,
    !eq(generation, 11): [MIMG<data, is_list>],
    samples: [VSAMPLE<data, is_list>], true: [VIMAGE<data, is_list>]);
  bits<64> Traits = !or(traits.IMAGE, !if(samples, traits.SAMPLER, 0), !if(is_list, traits.NSA, 0));
}

class ImageInst<ImageKind kind, ImageEncoding encoding, int dwords, ImageAddress address,
                string operation> : VectorInst<
                  !if(kind.Returns, (outs Regs<dwords>.Vector:$vdata), (outs)),
                  !con(!if(kind.TakesData, (ins Regs<dwords>.Vector:$vdata_in), (ins)), address.Operands,
                       ImageControls<kind, encoding>.Operands)> {
  let mayLoad = kind.Loads;
  let mayStore = kind.Stores;
  let Constraints = !if(!and(kind.TakesData, kind.Returns), "$vdata = $vdata_in", "");
  let Predicates = encoding.Conditions;
  defvar formats = ImageFormats<kind, encoding.Generation, !gt(!size(address.Operands), 1)>;
  let Operation = operation;
  let Formats = formats.Formats;
  let TSFlags = formats.Traits;
  bit Gathers = kind.Gathers;
  let PostSelectHook = !cond(!eq(encoding, ImagesGFX90A): "align_image_address",
                             !not(kind.Stores): "check_status_room", true: "");
}
def IMAGE_GATHERS : GenericTable {
  let FilterClass = "ImageInst";
  let FilterClassField = "Gathers";
  let RowName = "ImageGather";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "image_gather";
}

class Common<list<int> sizes, list<int> others> {
  list<int> Sizes = !filter(size, sizes, !not(!empty(!filter(other, others, !eq(other, size)))));
}

// An operation's node and instructions.
multiclass ImageOperation<string name, ImageKind kind, list<int> counts, list<ImageEncoding> encodings> {
  defvar registers = !if(kind.TakesData, [LLVMMatchType<0>], []<LLVMType>);
  defvar data = !if(kind.Returns, registers, !if(kind.TakesData, [llvm_any_ty], []<LLVMType>));
  defvar variables = data # [llvm_any_ty, llvm_v8i32_ty] # !if(kind.Samples, [llvm_v4i32_ty], []<LLVMType>);
  def NAME : Intrinsic<!if(kind.Returns, [llvm_any_ty], []<LLVMType>), variables # !listsplat(llvm_i32_ty, 8),
    kind.Properties # !foreach(index, !range(8), ImmArg<ArgIndex<!add(!size(variables), index)>>),
    "image." # name, !if(kind.Loads, [SDNPMemOperand], !if(kind.Stores, [SDNPMemOperand], []<SDNodeProperty>))>;
  defvar operation = !cast<Intrinsic>(NAME);
  def : CustomSelect<operation, "refuse_image">;

  foreach encoding = encodings in
    foreach count = Common<encoding.Counts, counts>.Sizes in {
      defvar address = ImageAddress<count, !if(!lt(count, encoding.Operands), count, encoding.Operands)>;
      defvar controls = ImageControls<kind, encoding>;
      foreach dwords = kind.Sizes in {
        defvar type = DwordTypes<!if(dwords, dwords, 1)>.Int;
        defvar opcode = NAME # !if(dwords, "_V" # !div(dwords, kind.Values), "") # "_V" # count # encoding.Suffix;
        defvar stored = !if(kind.TakesData, (ops type:$data), (ops));
        defvar source = !setdagop(!con(stored, address.Source, controls.Source), operation);
        def ""#opcode : ImageInst<kind, encoding, !if(dwords, dwords, 1), address,
                                  !subst("_nortn", "", NAME)>;
        def : Pat<!if(kind.Returns, (type source), source),
          !setdagop(!con(stored, address.Inputs, controls.Inputs), !cast<Instruction>(opcode))>;
      }
    }
}

// How an operation chooses its level of detail, with or without a clamp on it.
class Detail<string name, int before = 0, int after = 0, bit gradients = false, string at_zero = name> {
  string Name = name;
  // The address's parts before the gradients, and after the coordinates.
  int Before = before;
  int After = after;
  bit Gradients = gradients;
  // What it is if its bias or level is zero.
  string AtZero = at_zero;
}

class Mnemonic<string name> { string Text = "IMAGE_" # !toupper(!subst(".", "_", name)); }

// What lowering must know of an operation. The nodes are named by their records: its own, that for a bias or
// a level of zero, and that for gradients of 16 bits.
class ImageForm<ImageKind kind, Detail detail, string record, string at_zero, string halved = "",
                bit offset = false, bit depth = false> {
  Intrinsic Node = !cast<Intrinsic>(record);
  Intrinsic AtZero = !cast<Intrinsic>(at_zero);
  Intrinsic OfHalfGradients = !cast<Intrinsic>(!if(detail.Gradients, halved, record));
  ImageFamily Family = kind.Family;
  bit Samples = kind.Samples;
  bit KeepsDmask = kind.KeepsDmask;
  int DataOperands = !if(kind.TakesData, kind.Values, 0);
  // The parts of its address, in order. The last is a level or a clamp.
  bit HasOffset = offset;
  bit HasBias = detail.Before;
  bit HasDepth = depth;
  bit HasGradients = detail.Gradients;
  bit HasCoordinates = kind.HasCoordinates;
  bit HasLevel = !or(detail.After, !not(kind.HasCoordinates));
}
def IMAGE_FORMS : GenericTable {
  let FilterClass = "ImageForm";
  let Fields = ["Node", "AtZero", "OfHalfGradients", "Family", "Samples", "KeepsDmask", "DataOperands",
                "HasOffset", "HasBias", "HasDepth", "HasGradients", "HasCoordinates", "HasLevel"];
}

// No pattern matches an intrinsic, so it need not list its operands.
class ImageCall<string name, ImageKind kind, string record, ImageDim dim> : Intrinsic<
  !if(kind.Returns, [llvm_any_ty], []<LLVMType>), [], kind.Properties, "llvm.amdgcn.image." # name,
  [SDNPVariadic]> {
  ImageForm Form = !cast<ImageForm>(record # "_form");
  ImageDim Dim = dim;
}
def IMAGE_CALLS : GenericTable {
  let FilterClass = "ImageCall";
  let Fields = ["NAME", "Form", "Dim"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "image_call";
}

multiclass ImageIntrinsics<string name, ImageKind kind, string record, list<ImageDim> dims, string suffix = ""> {
  foreach dim = dims in
    def : ImageCall<name # "." # dim.Name # suffix, kind, record, dim>;
}

defvar NewImages = ImagesGFX10 # ImagesGFX11 # [ImagesGFX12];
defvar AllImages = [ImagesGFX6, ImagesGFX90A] # NewImages;

multiclass PlainImage<string name, ImageKind kind, list<ImageDim> dims, list<ImageEncoding> encodings,
                      list<int> counts = [1, 2, 3, 4], string at_level_zero = ""> {
  defm NAME : ImageOperation<name, kind, counts, encodings>;
  defvar has_level = !not(!empty(at_level_zero));
  def NAME#_form : ImageForm<kind, Detail<"", 0, has_level>, NAME, !if(has_level, at_level_zero, NAME)>;
  defm : ImageIntrinsics<name, kind, NAME, dims>;
}

defm IMAGE_LOAD : PlainImage<"load", ImageLoad, AllDims, AllImages>;
defm IMAGE_LOAD_MIP : PlainImage<"load.mip", ImageLoad, SampleDims, AllImages, at_level_zero = "IMAGE_LOAD">;
defm IMAGE_STORE : PlainImage<"store", ImageStore, AllDims, AllImages>;
defm IMAGE_STORE_MIP : PlainImage<"store.mip", ImageStore, SampleDims, AllImages, at_level_zero = "IMAGE_STORE">;
defm IMAGE_GET_RESINFO : PlainImage<"getresinfo", ImageQuery, AllDims, AllImages, [1]>;
defm IMAGE_MSAA_LOAD : PlainImage<"msaa.load", ImageSamplesLoad, MsaaDims, ImagesGFX11 # [SamplersGFX12], [2, 3, 4]>;
defm IMAGE_MSAA_LOAD_X : PlainImage<"msaa.load.x", ImageChannelLoad, MsaaDims,
  !foreach(e, ImagesGFX10, ImageEncoding<e.Suffix, 10, e.Conditions # [Has<"GFX10_A_ENCODING">], e.Counts, e.Operands>),
  [2, 3, 4]>;

//===- Atomics -------------------------------------------------------------------------------===//

multiclass ImageAtomics<list<string> operations, list<int> sizes, list<ImageEncoding> encodings,
                        int values = 1> {
  foreach operation = operations in
    defm IMAGE_ATOMIC_#!toupper(operation)
        : PlainImage<"atomic." # !subst("_", ".", operation), ImageAtomic<sizes, values>, AllDims, encodings>;
}

defvar AllAtomics = [AtomicsGFX6, AtomicsGFX8, ImagesGFX90A] # NewImages;
defm "" : ImageAtomics<["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc", "dec"],
                       [1, 2], AllAtomics>;
defm "" : ImageAtomics<["cmpswap"], [2, 4], AllAtomics, 2>;
defm "" : ImageAtomics<["fmin", "fmax"], [1, 2], [AtomicsGFX6] # ImagesGFX10>;
defm "" : ImageAtomics<["add_flt", "min_flt", "max_flt"], [1], [ImagesGFX12]>;
defm "" : ImageAtomics<["pk_add_f16", "pk_add_bf16"], [1, 2], [ImagesGFX12]>;

//===- Sampling ------------------------------------------------------------------------------===//

defvar LevelDetails = [Detail<"">, Detail<".cl", 0, 1>, Detail<".b", 1, at_zero = "">,
  Detail<".b.cl", 1, 1, at_zero = ".cl">, Detail<".lz">, Detail<".l", 0, 1, at_zero = ".lz">];
defvar FineDetails = [Detail<".d", 0, 0, true>, Detail<".d.cl", 0, 1, true>];
defvar CoarseDetails = [Detail<".cd", 0, 0, true>, Detail<".cd.cl", 0, 1, true>];

// The sizes that an address can have. Halves pack in pairs, and each gradient starts a new dword.
class AddressSizes<list<ImageDim> dims, Detail detail, int extras, bit half_gradients, list<bit> half_coordinates> {
  list<int> All = !listflatten(!foreach(dim, dims, !foreach(halves, half_coordinates,
    !add(extras, detail.Before,
      !if(detail.Gradients, !mul(2, !if(half_gradients, !div(!add(dim.Axes, 1), 2), dim.Axes)), 0),
      !if(halves, !div(!add(dim.Coordinates, detail.After, 1), 2), !add(dim.Coordinates, detail.After))))));
}

defvar NewSamplers = ImagesGFX10 # ImagesGFX11 # [SamplersGFX12];

// Each comes with and without a depth to compare (c) and an offset (o).
multiclass Sampling<string stem, ImageKind kind, list<ImageDim> dims, list<Detail> details,
                    list<ImageEncoding> newer> {
  foreach detail = details in
    foreach compare = ["", ".c"] in
      foreach offset = ["", ".o"] in {
        defvar name = stem # compare # detail.Name # offset;
        defvar extras = !div(!size(compare # offset), 2);
        defvar whole = AddressSizes<dims, detail, extras, false, [false, true]>.All;
        defvar halved = AddressSizes<dims, detail, extras, true, [false, true]>.All;
        // gfx9 has no separate opcode for 16-bit gradients: they go with 16-bit coordinates.
        defvar counts = whole # AddressSizes<dims, detail, extras, true, [true]>.All;
        // gfx11 dropped the gathers with an offset, but for those that need no level.
        defvar dropped = !and(kind.Gathers, !not(!empty(offset)), !ne(detail.Name, ".lz"), !ne(name, "gather4.o"));
        defvar encodings = !if(dropped, ImagesGFX10, newer);
        defvar oldest = [ImagesGFX6] # !if(!eq(name, "sample"), [ImagesGFX90A], []<ImageEncoding>);
        defm ""#Mnemonic<name>.Text : ImageOperation<name, kind, counts, oldest # encodings>;
        if detail.Gradients then
          defm ""#Mnemonic<name>.Text#_G16 : ImageOperation<name # ".g16", kind, halved, encodings>;
        defvar record = Mnemonic<name>.Text;
        defvar at_zero = Mnemonic<stem # compare # detail.AtZero # offset>.Text;
        def ""#record#_form
            : ImageForm<kind, detail, record, at_zero, record # "_G16", !ne(offset, ""), !ne(compare, "")>;
        defm : ImageIntrinsics<name, kind, record, dims>;
        if !not(kind.Gathers) then {
          defm ""#Mnemonic<name>.Text#_nortn
              : ImageOperation<name # ".nortn", ImagePrefetch, whole, encodings>;
          if detail.Gradients then
            defm ""#Mnemonic<name>.Text#_G16_nortn
                : ImageOperation<name # ".g16.nortn", ImagePrefetch, halved, encodings>;
          def ""#record#_nortn_form
              : ImageForm<ImagePrefetch, detail, record # "_nortn", at_zero # "_nortn", record # "_G16_nortn",
                          !ne(offset, ""), !ne(compare, "")>;
          defm : ImageIntrinsics<name, ImagePrefetch, record # "_nortn", dims, ".nortn">;
        }
      }
}

defm "" : Sampling<"sample", ImageSample, SampleDims, LevelDetails # FineDetails, NewSamplers>;
defm "" : Sampling<"sample", ImageSample, SampleDims, CoarseDetails, ImagesGFX10>;
defm "" : Sampling<"gather4", ImageGather, GatherDims, LevelDetails, NewSamplers>;
defm IMAGE_GET_LOD : PlainImage<"getlod", SamplerQuery, SampleDims, [ImagesGFX6] # NewSamplers, [1, 2, 3]>;

// gfx90a has no mipmaps to choose between, so its plain sample reads level zero. Dimension 1 is 2d.
foreach dwords = ImageSample.Sizes in
  foreach address = [i32, v2i32] in
    def : Rewrite<Lower,
      (DwordTypes<dwords>.Int (IMAGE_SAMPLE_LZ address:$address, v8i32:$rsrc, v4i32:$sampler, timm:$dmask, 1,
        timm:$unorm, timm:$policy, timm:$a16, timm:$tfe, timm:$lwe, timm:$d16)),
      (IMAGE_SAMPLE $address, $rsrc, $sampler, $dmask, 1, $unorm, $policy, $a16, $tfe, $lwe, $d16)>,
          Requires<[HasGFX90AInsts]>;
