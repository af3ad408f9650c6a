<!-- An actor with a classname can be placed in a map. `brushfire check` adds it to TrenchBroom's list. -->
<Actor classname="misc_beacon">
  <BoxRenderComponent Size="16 16 16" Color="#ffb040"/>
  <LightRenderComponent Color="#ffb040" Radius="200"/>
</Actor>
