// %t is read after the first insert, so that insert needs a copy. Nothing reads %a after the
// second insert, which therefore writes in place.
func.func @update(%t: tensor<4xf32>, %x: f32, %i: index, %j: index) -> (tensor<4xf32>, f32) {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %b = tensor.insert %x into %a[%j] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %b, %old : tensor<4xf32>, f32
}
