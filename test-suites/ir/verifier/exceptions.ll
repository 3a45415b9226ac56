; RUN: not opt -disable-output %s 2>&1 | FileCheck %s

declare void @throw()

; CHECK: LandingPadInst needs to be in a function with a personality.
define void @impersonal() {
  invoke void @throw() to label %done unwind label %pad
pad:
  %caught = landingpad i8 cleanup
  br label %done
done:
  ret void
}

; CHECK: EH pad must be jumped to via an unwind edge
define void @branch() personality ptr null {
  br label %clean
clean:
  %pad = cleanuppad within none []
  unreachable
}

; CHECK: Unwind edges out of a funclet pad must have the same unwind dest
define void @two_exits() personality ptr null {
  invoke void @throw() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  invoke void @throw() [ "funclet"(token %pad) ] to label %leave unwind label %other
leave:
  cleanupret from %pad unwind to caller
other:
  %second = cleanuppad within none []
  unreachable
done:
  ret void
}

; CHECK: EH pads can't handle each other's exceptions
define void @ring() personality ptr null {
  ret void
left:
  %a = cleanuppad within none []
  cleanupret from %a unwind label %right
right:
  %b = cleanuppad within none []
  cleanupret from %b unwind label %left
}
