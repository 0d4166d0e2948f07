"""Programs whose buffers are easy to follow, and short ways to read the page."""

STAGES = """\
func.func @f(%x: f32, %i: index) -> (f32, f32, f32, f32) {
  %tiny = tensor.from_elements %x : tensor<1xf32>
  %early = tensor.insert %x into %tiny[%i] : tensor<1xf32>
  %w = tensor.extract %early[%i] : tensor<1xf32>
  %big = tensor.splat %w : tensor<1024xf32>
  %mid = tensor.splat %x : tensor<256xf32>
  %y = tensor.extract %big[%i] : tensor<1024xf32>
  %z = tensor.extract %mid[%i] : tensor<256xf32>
  %late = tensor.splat %y : tensor<8xf32>
  %u = tensor.extract %late[%i] : tensor<8xf32>
  %v = tensor.extract %early[%i] : tensor<1xf32>
  return %y, %z, %u, %v : f32, f32, f32, f32
}
"""

DYNAMIC = """\
func.func @f(%x: f32, %n: index) -> (tensor<?xf32>, tensor<?x?xf32>, T, tensor<?x8xf32>) {
  %row = tensor.splat %x[%n] : tensor<?xf32>
  %square = tensor.splat %x[%n, %n] : tensor<?x?xf32>
  %fixed = tensor.splat %x : T
  %wide = tensor.splat %x[%n] : tensor<?x8xf32>
  return %row, %square, %fixed, %wide : tensor<?xf32>, tensor<?x?xf32>, T, tensor<?x8xf32>
}"""

# One read-only tensor of dynamic size is copied in a short loop, outside loops, and in a long one.
REPEATED = """\
func.func @f(%t: tensor<?xf32> {bufferization.writable = false}, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %a = tensor.insert %x into %t[%i] : tensor<?xf32>
    %y = tensor.extract %a[%n] : tensor<?xf32>
    vector.print %y : f32
  }
  %b = tensor.insert %x into %t[%c0] : tensor<?xf32>
  %z = tensor.extract %b[%n] : tensor<?xf32>
  vector.print %z : f32
  scf.for %i = %c0 to %n step %c1 {
    %c = tensor.insert %x into %t[%i] : tensor<?xf32>
    %y = tensor.extract %c[%n] : tensor<?xf32>
    vector.print %y : f32
  }
  return
}"""


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})").all_text_contents()


def chosen(page):
    return page.locator("tr.chosen td").all_text_contents()


def target(page):
    """Return the number of the marked line, which must be in view."""
    line, pane = page.locator(".line.target"), page.locator("#source").bounding_box()
    assert pane["y"] <= line.bounding_box()["y"] < pane["y"] + pane["height"]
    return int(line.get_attribute("data-number"))


def in_chart(page, across, up):
    """Return the place on the screen of a share of the chart's width and height."""
    box = page.locator("#timeline").bounding_box()
    x, y = box["x"] + 76 + across * (box["width"] - 86), box["y"] + 14
    return x, y + (1 - up) * (box["height"] - 34)


def legend(page):
    return page.locator("#legend code").all_text_contents()
