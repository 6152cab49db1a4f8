import { type RefCallback, useCallback, useState } from "react";
import type { Size } from "./camera";

/** A ref for an element, and its size once it is on the page. */
export function useSize(): [RefCallback<HTMLElement>, Size | undefined] {
  const [size, setSize] = useState<Size>();
  const watch = useCallback((element: HTMLElement) => {
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = element;
      if (width) setSize((known) => (known?.width === width && known.height === height ? known : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [watch, size];
}
