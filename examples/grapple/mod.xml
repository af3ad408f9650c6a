<Mod id="grapple" name="Grappling hook" version="1.0.0" api="1" description="Everyone starts with a hook that reels them in">
  <Requires mod="base"/>
</Mod>
