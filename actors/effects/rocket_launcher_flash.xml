<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/rocketl/rocketl_flash.md3"/>
  <LightRenderComponent Color="#ffbf0066"/>
</Actor>
