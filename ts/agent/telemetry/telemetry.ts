/** A span's attributes. One that is `undefined` is left out. */
export type SpanAttributes = Record<string, string | number | boolean | string[] | undefined>

/** What trueshape uses of an OpenTelemetry `Span`. */
export interface TelemetrySpan {
  setAttributes(attributes: SpanAttributes): unknown
  setStatus(status: { code: number }): unknown
  end(): void
}

/** Where an agent's spans go. */
export interface Telemetry {
  /** An OpenTelemetry tracer, such as `trace.getTracer('my-app')`. */
  tracer: {
    startActiveSpan<Result>(
      name: string,
      options: { kind: number; attributes: SpanAttributes },
      context: never,
      work: (span: TelemetrySpan) => Result,
    ): Result
  }
  /** Whether spans hold prompts, replies, and tool arguments and results. The default is false. */
  recordContent?: boolean
}

/** A run's telemetry, with the span that its next span belongs under. */
export interface Trace extends Telemetry {
  parent?: TelemetrySpan
}
