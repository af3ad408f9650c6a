<Mod id="flocks" name="Flocks" version="1.0.0" api="1" description="A hunt on open hills, for creatures that are bold in numbers">
  <Requires mod="base"/>
</Mod>
