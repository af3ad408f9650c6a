<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/grenadel/grenadel_flash.md3"/>
  <LightRenderComponent Color="#ffb30066"/>
</Actor>
