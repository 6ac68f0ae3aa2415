// One press of Enter does one thing. Held down, it would open a confirmation, accept it and go on to the next truck.

export function ignoreHeldEnter(): void {
  // Not every system marks a repeated key as such.
  let isDown = false;
  window.addEventListener(
    'keydown',
    (event) => {
      if (event.key !== 'Enter') return;
      if (isDown || event.repeat) {
        event.preventDefault();
        event.stopPropagation();
      }
      isDown = true;
    },
    { capture: true },
  );
  window.addEventListener('keyup', ({ key }) => (isDown &&= key !== 'Enter'), { capture: true });
  // The key may be let go over another window, such as a file chooser that it opened.
  window.addEventListener('blur', () => (isDown = false));
}
