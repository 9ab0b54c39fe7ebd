import { type SourceOptions, TensorwireError } from "tensorwire";

/** Input that is nothing but another kind of file is an error even if damage is skipped. */
export class WrongFormatCheck {
  readonly onDamage: SourceOptions["onDamage"];
  private foreign: TensorwireError | undefined;

  constructor({ onDamage }: Pick<SourceOptions, "onDamage">) {
    this.onDamage =
      onDamage &&
      ((damage): void => {
        const { code, reason, file } = damage;
        if (code === "NOT_TFRECORD") this.foreign ??= new TensorwireError(code, reason, { file });
        onDamage(damage);
      });
  }

  check(found: number): void {
    if (this.foreign && found === 0) throw this.foreign;
  }
}
