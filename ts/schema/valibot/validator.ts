import type { Validator } from '../library.js'
import type { StandardSchema } from '../standard.js'
import { keepingBranches } from './branches.js'
import { misreadingsIn } from './coercions.js'
import { isValibotNode, takesNull } from './node.js'

/** What is particular to a schema of Valibot. */
export function valibotValidator(schema: StandardSchema): Partial<Validator> {
  if (!isValibotNode(schema)) return { misreadsLists: true }
  const standard = schema['~standard']
  const run = (value: unknown) => keepingBranches(schema, standard.validate(value))
  return {
    run,
    runNow: run,
    misreadsLists: true,
    takesNull: (value, path) => takesNull(schema, value, path),
    misreadings: misreadingsIn(schema),
  }
}
