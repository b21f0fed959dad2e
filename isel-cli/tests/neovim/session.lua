-- Edits main.td in the current folder through Neovim's own client. $ISEL is the command.

---@param what string
---@param holds fun(): boolean
local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), "timed out before " .. what)
end

---@param number integer
---@return string
local function line(number)
  return vim.fn.getline(number)
end

local function session()
  vim.cmd("set hidden noswapfile")
  vim.cmd("edit main.td")
  local buffer = vim.api.nvim_get_current_buf()
  local config = { name = "isel", cmd = { vim.env.ISEL, "lsp" }, root_dir = vim.fn.getcwd() }
  local client = (vim.lsp.start or vim.lsp.start_client)(config)
  vim.lsp.buf_attach_client(buffer, client)
  wait_for("the start", function() return vim.lsp.get_client_by_id(client).initialized == true end)

  ---@param method string
  ---@param params table
  ---@return table
  local function ask(method, params)
    params.textDocument = vim.lsp.util.make_text_document_params(buffer)
    return vim.lsp.buf_request_sync(buffer, "textDocument/" .. method, params, 60000)[client].result
  end

  local typed = "/* é😀 */ def   B:Opcod<2>;"
  vim.api.nvim_buf_set_lines(buffer, -1, -1, true, { typed })
  wait_for("the error", function() return #vim.diagnostic.get(buffer) == 1 end)
  local message = vim.diagnostic.get(buffer)[1]
  assert(typed:sub(message.col + 1, message.end_col) == "Opcod", vim.inspect(message))

  local start = { line = message.lnum, character = 0 }
  local fixes = ask("codeAction", { range = { start = start, ["end"] = start }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
  wait_for("the fix", function() return #vim.diagnostic.get(buffer) == 0 end)

  vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 2, insertSpaces = true } }), buffer, "utf-16")
  assert(line(3) == "/* é😀 */ def B : Opcode<2>;", line(3))

  vim.api.nvim_win_set_cursor(0, { 2, 9 })
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.expand("%:t") == "library.td" end)
  assert(line(vim.fn.line(".")):sub(vim.fn.col(".")):find("^Opcode<"))

  vim.api.nvim_buf_set_lines(0, 0, -1, true, { "class Opcode;" })
  vim.lsp.buf_attach_client(vim.api.nvim_get_current_buf(), client)
  wait_for("the errors from an included file", function() return #vim.diagnostic.get(buffer) == 2 end)
end

local succeeded, why = pcall(session)
io.stdout:write(succeeded and "done" or why)
vim.cmd("qall!")
